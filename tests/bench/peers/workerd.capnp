using Workerd = import "/workerd/workerd.capnp";

const config :Workerd.Config = (
  services = [
    (name = "main", worker = (
      modules = [
        (name = "workerd.js", esModule = embed "workerd.js"),
        (name = "rules.js", esModule = embed "rules.js"),
      ],
      compatibilityDate = "2025-01-01",
      durableObjectNamespaces = [(className = "Room", uniqueKey = "rooms", enableSql = true)],
      durableObjectStorage = (localDisk = "disk"),
      bindings = [(name = "rooms", durableObjectNamespace = "Room")],
    )),
    (name = "disk", disk = (path = ".", writable = true)),
  ],
  sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")],
);
