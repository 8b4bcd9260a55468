// Tournaments and game nights, loaded only in a room that may lead to one.

import { useLoaded } from "../lib/hooks.js";
import { html } from "../lib/html.js";

/** @param {{room: import("../types.js").RoomContext}} props */
export function Onward({ room }) {
  const { state, hosting, you } = room;
  const hasKey = state.players.some(({ player, person }) => player === you && person);
  const leads = state.report_to || state.moved_to || (hosting && hasKey && state.status === "over");
  const { value } = useLoaded(async () => leads && import("../tournaments/at-table.js"), [leads]);
  return leads && value ? html`<${value.AtTable} room=${room} />` : null;
}
