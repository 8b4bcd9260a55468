// What a table imports, as "gameserv". All of it is public: see docs/authors/tables.md.

export { useEffect, useMemo, useRef, useState } from "preact/hooks";
export { request } from "./client.js";
export { useChoice, useLoaded } from "./lib/hooks.js";
export { classes, html, plural, words } from "./lib/html.js";
export { duration, useCountdown } from "./lib/time.js";
export { explain, language, listOf, texts } from "./texts.js";
export { Card, Hand } from "./widgets/cards.js";
export { Dialog } from "./widgets/dialog.js";
export { Fit, Grid } from "./widgets/grid.js";
export { Icon } from "./widgets/icons.js";
export { Clock, Prompt, Scores } from "./widgets/status.js";
