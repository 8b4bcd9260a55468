// What a table imports as "gameserv/boards". All of it is public: see docs/authors/tables.md.

import { addStyles } from "../tables.js";

export { Commands } from "../default-table/commands-bar.js";
export { Board, hexCentre } from "./board.js";
export { Counters, Dice } from "./pieces.js";

const sheets = ["boards.css", "../default-table/table.css"];
await Promise.all(sheets.map((name) => addStyles(new URL(name, import.meta.url).href)));
