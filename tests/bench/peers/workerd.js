// Each room is a Durable Object that stores one row a move. It speaks the wire of ws.js.

import { mark, START } from "./rules.js";

export class Room {
  grid = START;
  sockets = new Set();

  constructor({ storage }) {
    this.sql = storage.sql;
    this.sql.exec("CREATE TABLE IF NOT EXISTS moves (grid TEXT)");
    const [last] = this.sql.exec("SELECT grid FROM moves ORDER BY rowid DESC LIMIT 1");
    if (last) this.grid = JSON.parse(last.grid);
  }

  fetch(request) {
    const seat = Number.parseInt(new URL(request.url).pathname.split("/")[2], 10);
    const { 0: client, 1: socket } = new WebSocketPair();
    socket.accept();
    this.sockets.add(socket);
    socket.addEventListener("close", () => this.sockets.delete(socket));
    socket.addEventListener("message", ({ data }) => {
      const grid = mark(this.grid, seat, JSON.parse(data).cell);
      if (!grid) return socket.send('{"error":"illegal"}');
      this.grid = grid;
      const text = JSON.stringify(grid);
      // The runtime holds these messages back until the row is on the disk.
      this.sql.exec("INSERT INTO moves VALUES (?)", text);
      for (const each of this.sockets) each.send(text);
    });
    socket.send(JSON.stringify(this.grid));
    return new Response(null, { status: 101, webSocket: client });
  }
}

export default {
  fetch(request, { rooms }) {
    const id = new URL(request.url).pathname.split("/")[1];
    return rooms.get(rooms.idFromName(id)).fetch(request);
  },
};
