  return Object.assign(createRuntime({ wasm: module, host }), { memory });
}
