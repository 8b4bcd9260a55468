// Tournaments and game nights, loaded only in a room that may lead to one.

import { useLoaded } from "../lib/hooks.js";
import { html } from "../lib/html.js";

/** @param {{room: import("../types.js").RoomContext}} props */
export function Onward({ room }) {
  const leads = room.state.report_to;
  const { value } = useLoaded(async () => leads && import("../tournaments/at-table.js"), [leads]);
  return leads && value ? html`<${value.AtTable} room=${room} />` : null;
}
