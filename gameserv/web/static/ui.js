// What a table imports, as "gameserv". All of it is public: see docs/authors/tables.md.

export { useEffect, useMemo, useRef, useState } from "preact/hooks";
export { request } from "./client.js";
export { useChange, useChoice, useLoaded } from "./lib/hooks.js";
export { classes, html, plural, words } from "./lib/html.js";
export { savedDecks } from "./lib/saved-decks.js";
export { sound } from "./lib/sound.js";
export { duration, useCountdown } from "./lib/time.js";
export { explain, language, listOf, texts } from "./texts.js";
export { Card, Hand } from "./widgets/cards.js";
export { Dialog } from "./widgets/dialog.js";
export { Fit, Grid } from "./widgets/grid.js";
export { Icon } from "./widgets/icons.js";
export { Podium } from "./widgets/podium.js";
export { ScaleToFit } from "./widgets/scale.js";
export { Clock, Prompt, Scores } from "./widgets/status.js";
