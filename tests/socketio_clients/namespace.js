// Leaves the namespace and joins it again on one session of the real client.
//
//   node namespace.js URL TRANSPORT
"use strict";

const [url, transport] = process.argv.slice(2);
const socket = require("client4")(url, { transports: [transport], reconnection: false });

socket.once("connect", () => {
  const first = socket.id;
  socket.io.engine.on("close", () => process.exit(1));
  socket.once("connect", () => process.exit(socket.id === first ? 2 : 0));
  // `disconnect()` would also close the session, since it has no other namespace.
  socket.packet({ type: 1 });
  socket.packet({ type: 0 });
});
