export type Command = { type: string; [field: string]: any };

export interface Player {
  player: number;
  name: string;
  connected: boolean;
  bot: boolean;
  host: boolean;
}

export interface State {
  seq: number;
  game: string;
  status: "waiting" | "playing" | "over";
  options: Record<string, any>;
  you: { player: number; last_id: number } | null;
  players: Player[];
  player_count: number;
  view: any;
  legal: Command[];
  seconds_left: number | null;
  result: { winners: number[]; forfeit: boolean } | null;
}

export interface GameInfo {
  name: string;
  title: string;
  summary: string;
  has_table: boolean;
  bot_levels: string[];
  min_players: number;
  max_players: number;
  options: { properties: Record<string, any> };
}

export interface Seat {
  token: string;
}

export interface Invitation {
  url: string;
  qr: string[];
  local_only: boolean;
}

export interface ChatLine {
  player: number;
  name: string;
  text: string;
}

/** What a game's `Table` is given. */
export interface TableProps {
  state: State;
  view: any;
  legal: Command[];
  /** Your player number; null for a spectator. */
  you: number | null;
  nameOf: (player: number) => string;
  /** Resolves to whether the command was accepted; a refusal is shown by the shell. */
  send: (command: Command) => Promise<boolean>;
  /** For what may be lost, such as a drag. */
  stream: (command: Command) => void;
}

/** What a custom field of the options form is given. */
export interface FieldProps {
  value: any;
  onChange: (value: any) => void;
  /** Once the room exists: its id, and the host's token. */
  room?: { id: string; token: string };
}

/** What a game's `web/table.js` exports. */
export interface TableModule {
  Table: (props: TableProps) => any;
  howToPlay: string[];
  /** A line on how the match ended, to go with the winners' names. */
  outcome?: (state: State) => string;
  /** A file of the finished match to download, by its path from the server's root. */
  record?: { label: string; path: (room: string) => string };
  /** Options with a field of their own; null hides one. */
  fields?: Record<string, ((props: FieldProps) => any) | null>;
}
