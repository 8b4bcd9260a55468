// What the benchmark needs of a Node peer.

import { Session } from "node:inspector";

export const HOST = "127.0.0.1";
export const BACKLOG = 4096;

export function announce(server) {
  console.log(`Serving a peer at http://${HOST}:${server.address().port}/ (store: none)`);
}

// Garbage is not held against a peer. Unlike gc(), this also shrinks the heap.
process.on("SIGHUP", () => {
  const session = new Session();
  session.connect();
  session.post("HeapProfiler.collectGarbage", () => console.log("Collected"));
});
