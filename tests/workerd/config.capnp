# What `wrangler.json` asks of Cloudflare, for the runtime alone. `edge.js` stands in for the rest.
using Workerd = import "/workerd/workerd.capnp";

const config :Workerd.Config = (
  sockets = [(name = "http", http = (), service = "edge")],
  services = [
    (name = "internet", network = (allow = [])),
    (name = "assets", disk = "public"),
    (name = "storage", disk = (path = "storage", writable = true)),
    (name = "edge", worker = (
      compatibilityDate = "2026-09-01",
      modules = [(name = "edge.js", esModule = embed "edge.js")],
      bindings = [(name = "ASSETS", service = "assets"), (name = "WORKER", service = "game")],
    )),
    (name = "game", worker = (
      compatibilityDate = "2026-09-01",
      modules = [
        (name = "watched.js", esModule = embed "watched.js"),
        (name = "index.js", esModule = embed "worker/index.js"),
        (name = "connection.js", esModule = embed "worker/connection.js"),
        (name = "directory.js", esModule = embed "worker/directory.js"),
        (name = "ice.js", esModule = embed "worker/ice.js"),
        (name = "room.js", esModule = embed "worker/room.js"),
        (name = "rules.js", esModule = embed "worker/rules.js"),
        (name = "rules_bg.js", esModule = embed "worker/rules_bg.js"),
        (name = "rules_bg.wasm", wasm = embed "worker/rules_bg.wasm"),
        (name = "site.js", esModule = embed "worker/site.js"),
      ],
      bindings = [
        (name = "ROOMS", durableObjectNamespace = "Room"),
        (name = "DIRECTORY", durableObjectNamespace = "Directory"),
        (name = "ICE_SERVERS", fromEnvironment = "ICE_SERVERS"),
        (name = "TURN_KEY_ID", fromEnvironment = "TURN_KEY_ID"),
        (name = "TURN_KEY_API_TOKEN", fromEnvironment = "TURN_KEY_API_TOKEN"),
      ],
      durableObjectNamespaces = [
        (className = "Room", uniqueKey = "rooms", enableSql = true),
        (className = "Directory", uniqueKey = "directory", enableSql = true),
      ],
      durableObjectStorage = (localDisk = "storage"),
      globalOutbound = (name = "edge", entrypoint = "turnService"),
    )),
  ],
);
