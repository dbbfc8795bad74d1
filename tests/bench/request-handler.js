// Handles benchmark requests for one implementation. It runs in a worker, which has a separate heap.

export function createRequestHandler(implementation) {
  let operation, argument, result, getOutput;
  const handlers = {
    /** Runs the operation once. Returns false if the implementation does not support `benchmark`. */
    async prepare(benchmark) {
      const codec = (
        benchmark.dtype ? implementation.createTensorCodec : implementation.createCodec
      )?.(benchmark);
      operation = codec?.[benchmark.operation];
      argument = result = undefined;
      if (!operation) return false;
      const { prepareForWriting = (message) => message } = codec;
      const adaptInput = (input) =>
        (input instanceof Uint8Array && implementation.adaptBytes?.(input)) || input;
      const decode = (bytes) => prepareForWriting(codec.decode(adaptInput(bytes)));
      if (!benchmark.takesMessages) argument = adaptInput(benchmark.argument);
      else
        argument = Array.isArray(benchmark.argument)
          ? benchmark.argument.map(decode)
          : decode(benchmark.argument);
      getOutput = () =>
        benchmark.returnsMessage ? codec.encode(prepareForWriting(result)) : result;
      result = await operation(argument);
      return true;
    },
    async getResult() {
      const output = getOutput();
      // Copy the view, because posting it would clone its entire backing buffer.
      return output instanceof Uint8Array ? new Uint8Array(output) : output;
    },
    /** Returns the mean duration of `count` calls, in milliseconds. */
    async measureTime(count) {
      const start = performance.now();
      for (let i = 0; i < count; i++) {
        result = operation(argument);
        if (result instanceof Promise) result = await result;
      }
      const elapsed = performance.now() - start;
      return result === undefined ? NaN : elapsed / count;
    },
  };
  return ([method, parameter]) => handlers[method](parameter);
}
