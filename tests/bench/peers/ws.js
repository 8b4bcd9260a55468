// No framework: a room is a path, and a seat is whatever the client says it is.

import { WebSocketServer } from "ws";
import { announce, BACKLOG, HOST } from "./harness.js";
import { mark, START } from "./rules.js";

const rooms = new Map();
const server = new WebSocketServer({ host: HOST, port: 0, backlog: BACKLOG });

function broadcast(room, message) {
  const bytes = Buffer.from(JSON.stringify(message));
  for (const socket of room.sockets) socket.send(bytes, { binary: false });
}

server.on("listening", () => announce(server));
server.on("connection", (socket, request) => {
  const [, id, place] = request.url.split("/");
  const seat = Number.parseInt(place, 10);
  if (!rooms.has(id)) rooms.set(id, { grid: START, sockets: new Set(), votes: new Map() });
  const room = rooms.get(id);
  room.sockets.add(socket);
  socket.on("error", console.error);
  socket.on("close", () => room.sockets.delete(socket));
  socket.on("message", (data) => {
    const message = JSON.parse(data);
    if (message.relay) return broadcast(room, message.relay);
    if (message.type === "submit move") {
      room.votes.set(socket, message.move);
      const answer = { type: "move confirmed", move: message.move, accepted: true };
      return socket.send(JSON.stringify(answer));
    }
    const grid = mark(room.grid, seat, message.cell);
    if (!grid) return socket.send('{"error":"illegal"}');
    room.grid = grid;
    broadcast(room, grid);
  });
  socket.send(JSON.stringify(room.grid));
});
