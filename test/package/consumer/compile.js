WebAssembly.compileStreaming(fetch('node_modules/quantframe/dist/quantframe.wasm')).then(
  (module) => postMessage(module),
  reportError,
);
