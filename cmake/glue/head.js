// Opens the function that wraps Emscripten's `createRuntime` factory. tail.js closes it.
export default function create({ module, host }) {
  var memory;
  // The runtime calls `WebAssembly.instantiate(...).then(...)`. This version is synchronous.
  var WebAssembly = {
    __proto__: globalThis.WebAssembly,
    instantiate: (module, imports) => ({
      then(onInstantiated) {
        var instance = new WebAssembly.Instance(module, imports);
        memory = Object.values(instance.exports).find((value) => value instanceof WebAssembly.Memory);
        onInstantiated({ instance, module });
      },
    }),
  };
