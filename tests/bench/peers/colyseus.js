// Two kinds of room: one that syncs a schema, and one that sends plain messages.

import { defineRoom, defineServer, Room } from "@colyseus/core";
import { schema } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { announce, BACKLOG, HOST } from "./harness.js";
import { mark, START } from "./rules.js";

const Grid = schema({ cells: "string", turn: "uint8" });

class Table extends Room {
  seats = [];

  messages = {
    mark: (client, cell) => {
      const grid = mark(this.grid, this.seats.indexOf(client), cell);
      if (grid) this.show(grid);
      else client.send("error", "illegal");
    },
  };

  onJoin(client, options) {
    if (options.plays && this.seats.length < 2) this.seats.push(client);
  }
}

class SchemaTable extends Table {
  state = new Grid(START);

  get grid() {
    return this.state;
  }

  show(grid) {
    this.state.cells = grid.cells;
    this.state.turn = grid.turn;
  }
}

class PlainTable extends Table {
  grid = START;

  onJoin(client, options) {
    super.onJoin(client, options);
    client.send("grid", this.grid);
  }

  show(grid) {
    this.grid = grid;
    this.broadcast("grid", grid);
  }
}

const transport = new WebSocketTransport();
const rooms = { schema: defineRoom(SchemaTable), plain: defineRoom(PlainTable) };
await defineServer({ transport, rooms, greet: false }).listen(0, HOST, BACKLOG);
announce(transport.server);
