// The files that the WebAssembly build provides. The bundler maps "@wasm" to build/wasm.

declare module "@wasm/*.js" {
  export default function create(options: { module: WebAssembly.Module; host: object }): {
    memory: WebAssembly.Memory;
  };
}

declare module "@wasm/*.wasm?inline" {
  const text: string;
  export default text;
}

declare module "*.wasm" {
  const module: WebAssembly.Module;
  export default module;
}
