using Workerd = import "/workerd/workerd.capnp";

const config :Workerd.Config = (services = [(name = "main", worker = (
  modules = [
    (name = "worker.js", esModule = embed "out/cloudflare.js"),
    (name = "quantframe/quantframe.wasm", wasm = embed "node_modules/quantframe/dist/quantframe.wasm"),
  ],
  compatibilityDate = "2026-06-01",
  compatibilityFlags = ["nodejs_compat"],
))]);
