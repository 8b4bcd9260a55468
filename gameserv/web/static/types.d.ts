export type Command = { type: string; [field: string]: any };
export type Options = Record<string, any>;

/** A number from `low` to `high`; or, with `items`, a list of so many of those. */
export interface FieldChoice {
  low: number;
  high: number;
  items?: any[];
}

/** What may stand in place of the examples in one command of `legal` or `may`. */
export interface Choices {
  command: Command;
  fields: Record<string, FieldChoice>;
}

export interface Player {
  player: number;
  name: string;
  /** The name, made distinct if another player's looks the same. */
  label: string;
  connected: boolean;
  bot: boolean;
  host: boolean;
  [more: string]: any;
}

/** An outside bot that takes challenges now. */
export interface OnlineBot {
  id: string;
  name: string;
  /** Those that a room must have. */
  options: Options;
}

export interface Standing {
  player: number;
  name: string;
  label: string;
  rank: number;
  score: number | null;
  team: string | number | null;
  departure: "resigned" | "away" | "left" | "removed" | null;
}

export interface Result {
  winners: number[];
  forfeit: boolean;
  reason: "played" | "resigned" | "timeout" | "abandoned" | "aborted";
  standings: Standing[];
  rated: boolean;
}

export interface State {
  seq: number;
  game: string;
  status: "waiting" | "playing" | "over";
  options: Options;
  you: { player: number; last_id: number; missed?: [number, number] } | null;
  players: Player[];
  player_count: number;
  view: any;
  legal: Command[];
  legal_truncated: boolean;
  may: Command[];
  choices?: Choices[];
  turn: unknown;
  seconds_left: number | null;
  result: Result | null;
  [more: string]: any;
}

export interface GameInfo {
  name: string;
  title: string;
  summary: string;
  has_table: boolean;
  has_log: boolean;
  has_decks: boolean;
  bot_levels: string[];
  min_players: number;
  max_players: number;
  options: { properties: Record<string, any> };
  [more: string]: any;
}

export interface SavedDeck {
  id: string;
  game: string;
  /** Names these cards in a room's options. An edit changes it. */
  version: number;
  name: string;
  counts: Record<string, number>;
  size: number;
}

export type SendDeck = (body: Blob | FormData, query: string[][]) => Promise<any>;

export interface Seat {
  token: string;
}

export interface Credentials {
  token?: string;
  password?: string;
}

export interface Invitation {
  url: string;
  qr: string[];
  game: string;
  locked: boolean;
  local_only: boolean;
  rated: boolean;
  options: Options | null;
  [more: string]: any;
}

export interface ChatLine {
  id: number;
  player: number;
  name: string;
  text: string;
  [more: string]: any;
}

export interface LogLine {
  seq: number;
  match: number;
  entry: Command;
}

export type LogContext = Pick<TableProps, "game" | "state" | "you" | "nameOf">;

/** Looks up a text in a catalogue and fills in its `{placeholders}`. */
export interface Translate {
  (key: string, values?: Record<string, any>): any;
  has(key: string): boolean;
  /** Whether the game has a catalogue at all. */
  exists: boolean;
}

/** What a game's `Table` is given. */
export interface TableProps {
  game: GameInfo;
  /** The lines of this match's log, oldest first. */
  log: LogLine[];
  /** The lines that arrived last. It is empty at first, so that nothing old is animated. */
  news: LogLine[];
  logText: (entry: Command) => string;
  state: State;
  view: any;
  /** The commands that the room awaits from you. */
  legal: Command[];
  /** All of them, for when `state.legal_truncated` is true. */
  allLegal: () => Promise<Command[] & { choices?: Choices[] }>;
  /** The commands that are allowed but not awaited. */
  may: Command[];
  /** Your player number; null for a spectator. */
  you: number | null;
  nameOf: (player: number) => string;
  /** Resolves to whether the command was accepted; a refusal is shown by the shell. */
  send: (command: Command, options?: { repeat?: boolean; turn?: boolean }) => Promise<boolean>;
  /** For what may be lost, such as a drag. */
  stream: (command: Command) => void;
  /** The commands that were sent and have no answer yet, oldest first. */
  pending: Command[];
  /** The command that the player was given as a hint, until their choices change. */
  hint?: Command | null;
  /** Shows a short message, which screen readers read too. */
  notify: (text: string) => void;
  /** Says something to screen readers only. */
  announce: (text: string) => void;
  /** Whether this is a television. */
  big: boolean;
  replaying: boolean;
  /** The `performance.now()` at which this state arrived. */
  receivedAt: number;
  /** Sends a message that is not stored. */
  signal: (message: Command) => void;
  /** Listens to signals, until the returned function is called. */
  onSignal: (handler: (message: Command, player: number) => void) => () => void;
}

/** What a custom field of the options form is given. */
export interface FieldProps {
  value: any;
  onChange: (value: any) => void;
  /** The current values of all options. */
  options: Options;
  /** Once the room exists: its id, and the host's token. */
  room?: { id: string; token: string };
}

/** A plain choice that is offered when a room is created. */
export interface Preset {
  id: string;
  options?: Options;
  /** How many bots to add before the match starts. */
  bots?: number | ((options: Options) => number);
}

export interface Constraint {
  minimum?: number;
  maximum?: number;
  enum?: any[];
  hidden?: boolean;
}

/** What a game's `web/table.js` exports. */
export interface TableModule {
  Table: (props: TableProps) => any;
  /** Sentences, or components that may draw pictures. */
  howToPlay?: (string | ((props: TableProps) => any))[];
  ScoreSheet?: (props: TableProps) => any;
  /** A hinted command in words, or "" to leave that to the shell. */
  describe?: (command: Command, state: State) => string;
  /** Replaces the headline of a match that was played to its end, unless it gives "". */
  headline?: (state: State) => string;
  /** A line of detail on a match that was played to its end. */
  outcome?: (state: State) => string;
  /** The colour or side that a player has, for showing beside their name. */
  sideOf?: (state: State, player: number) => string | null;
  /** Whether the table draws the time left, so that the header need not. */
  ownClock?: (state: State) => boolean;
  /** Whether a television shows the table of a finished match, and not the podium. */
  keepsTable?: (state: State) => boolean;
  /** A file of the finished match to download, by its path from the server's root. */
  record?: { label: string; path: (room: string) => string };
  /** An entry of the log in words; "" to leave it out, or undefined for the usual words. */
  logText?: (entry: Command, context: LogContext) => string | undefined;
  presets?: Preset[];
  /** The options that are shown without opening "More". */
  mainOptions?: string[];
  /** Options with a field of their own; null hides one. */
  /** Its part of the page "My decks". */
  SavedDecks?: () => any;
  fields?: Record<string, ((props: FieldProps) => any) | null>;
  constrain?: (options: Options) => Record<string, Constraint>;
}

/** What the parts of a room's page share. It is not given to tables. */
export interface RoomContext {
  id: string;
  game: GameInfo;
  table: TableModule;
  /** The game's own catalogue. */
  gameTexts: Translate;
  invitation: Invitation;
  credentials: Credentials;
  state: State;
  receivedAt: number;
  you: number | null;
  hosting: boolean;
  /** The players whom you have muted for yourself. */
  hidden: number[];
  hide: (player: number, hide: boolean) => void;
  big: boolean;
  nameOf: (player: number) => string;
  /** The command of this type in `legal` or `may`, if the server offers one. */
  offer: (type: string, fields?: Record<string, unknown>) => Command | undefined;
  send: TableProps["send"];
  /** Sends a command, and leaves a refusal to the caller. */
  submit: (command: Command) => Promise<unknown>;
  /** A request below the room's path. A refusal is shown, and gives false. */
  call: (path: string, options: { method?: string; body?: unknown }) => Promise<boolean>;
  warn: (problem: unknown) => false;
  /** Opens a sheet by its name, or with "" closes it. */
  open: (sheet: string, detail?: any) => void;
  review: () => void;
  /** Null unless a hint can be had now. */
  askForHint: (() => void) | null;
  tableProps: TableProps;
}
