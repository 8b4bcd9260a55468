// What the game's best bot would do in the player's place.

import { request, roomPath } from "../client.js";
import { useChange, useChoice } from "../lib/hooks.js";
import { t } from "../texts.js";
import { showBusy } from "./taps.js";
import { nameIn } from "./wording.js";

/** @import { Command } from "../types.js" */
/** @import { Loaded } from "./room.js" */

/** A hint lasts until the player's choices change. @param {Loaded} props */
export function useHint({ id, credentials, game, table, state, alerts }) {
  const [hint, setHint] = useChoice(
    /** @type {{command: Command, text: string} | null} */ (null),
    JSON.stringify([state.turn, state.legal]),
  );
  const say = () => hint && alerts.notify(t("hint.is", { move: hint.text }));
  useChange(hint, say);

  async function fetchHint() {
    const { command, turn } = await request(`${roomPath(id)}/hint`, credentials);
    if (turn !== state.turn) return;
    setHint({ command, text: table.describe?.(command, state) || (await inWords(command)) });
  }

  /** As the default table would put it. @param {Command} command */
  async function inWords({ type, ...fields }) {
    const { wording } = await import("../default-table/wording.js");
    const words = wording(game, state, (player) => nameIn(state, player));
    const details = Object.entries(fields)
      .filter(([, value]) => value !== null && value !== false)
      .map(([name, value]) => (value === true ? words.field(name) : words.value(value, name)));
    return `${words.command(type)} ${details.join(", ")}`.trim();
  }

  const offered = state.hints && state.status === "playing" && state.legal.length > 0;
  const ask = () => (hint ? say() : showBusy(fetchHint().catch(alerts.warn)));
  return { hint: hint?.command ?? null, askForHint: offered ? ask : null };
}
