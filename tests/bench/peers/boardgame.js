// With its default store, which is memory, and its lobby's credentials.

import { createRequire } from "node:module";
import { announce, BACKLOG, HOST } from "./harness.js";
import { mark, START } from "./rules.js";

// Its entry points are folders, which only require() resolves.
const require = createRequire(import.meta.url);
const { INVALID_MOVE } = require("boardgame.io/core");
const { Origins, Server } = require("boardgame.io/server");

const game = {
  name: "tictactoe",
  disableUndo: true,
  setup: () => ({ ...START }),
  moves: {
    mark: ({ G, playerID, events }, cell) => {
      const grid = mark(G, Number(playerID), cell);
      if (!grid) return INVALID_MOVE;
      Object.assign(G, grid);
      events.endTurn({ next: String(grid.turn) });
    },
  },
};

const server = Server({ games: [game], origins: [Origins.LOCALHOST] });
// `port` goes to Node's listen() as it is, and a number would open every interface.
const { appServer } = await server.run({ port: { host: HOST, port: 0, backlog: BACKLOG } });
announce(appServer);
