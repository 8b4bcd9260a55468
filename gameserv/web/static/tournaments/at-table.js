// In a room: the way back to its tournament, or on to the party's next game.

import { useEffect, useState } from "preact/hooks";
import { useChange } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { asPerson } from "../lib/person.js";
import { t as shell } from "../texts.js";
import { Button } from "./dialogs.js";
import {
  linkTo,
  openTables,
  pathOf,
  sitDown,
  t,
  tablesOf,
  useFollowing,
  useTournament,
} from "./follow.js";
import { NextGame } from "./forms.js";
import { Countdown } from "./parts.js";

/** @import { RoomContext } from "../types.js" */

/** How long a television shows a table's result before the standings. */
const RESULT_MS = 12000;
const WARNING_SECONDS = 300;

/** @param {{room: RoomContext}} props */
export function AtTable({ room }) {
  const { report_to, moved_to } = room.state;
  const id = (moved_to || report_to).match(/^t\/(\w+)/)?.[1];
  const [choosing, setChoosing] = useState(false);
  const button = html`<button class="cup-else" onClick=${() => setChoosing(true)}>${t("something_else")}</button>`;

  /** @param {object} round */
  async function play(round) {
    const body = { name: t("format.night"), format: "night", room: room.id };
    const night = id ?? (await asPerson("api/v1/tournaments", { body })).id;
    await asPerson(`${pathOf(night)}/rounds`, { body: round });
  }

  return html`${id ? html`<${Following} id=${id} room=${room} chooser=${button} />` : button}
    ${choosing && html`<${NextGame} onChoose=${play} onClose=${() => setChoosing(false)} />`}`;
}

/** @param {{id: string, room: RoomContext, chooser: any}} props */
function Following({ id, room: { id: here, state, big, you }, chooser }) {
  const { cup } = useTournament(id);
  const stays = new URLSearchParams(location.search).has("review");
  const isNight = cup?.format === "night" && !stays;
  const open = cup ? openTables(cup) : [];
  const table = open.find(({ room }) => room === here);
  const next = cup?.you?.room !== here && cup?.you?.room;
  const leave = () => location.replace(linkTo(id) + (big ? "?tv" : ""));

  useFollowing(isNight && next && !big ? cup : undefined);
  // The party plays elsewhere, and this screen has no seat there.
  const isOld = cup && !tablesOf(cup).some(({ room }) => room === here);
  const isLeftBehind =
    isNight && open.length > 0 && isOld && (big || !next) && open.every(({ room }) => room);
  useEffect(() => void (isLeftBehind && leave()), [isLeftBehind]);
  useChange(cup?.status, (before) => isNight && before && cup?.status === "over" && leave());
  useEffect(() => {
    if (!big || state.status !== "over" || !cup || cup.status === "over") return;
    const timer = setTimeout(leave, RESULT_MS);
    return () => clearTimeout(timer);
  }, [state.status, Boolean(cup)]);

  if (big) return null;
  const back = html`<a class=${state.status === "over" && !next && !isNight ? "button primary" : "button"}
    href=${linkTo(id)}>${shell("standings")}</a>`;
  if (state.status === "over") {
    return html`${cup && next && !isNight && !cup.ends_at && html`<${Button} class="primary" action=${() => sitDown(cup, next)}>${t("go")}<//>`}
      ${isNight && cup?.may.includes("pair") && chooser}${back}`;
  }
  if (state.status === "playing") {
    return (
      table?.capped_at &&
      html`<p class="cup-cap"><${Countdown} cup=${cup} at=${table.capped_at} text="ends_in" within=${WARNING_SECONDS} /></p>`
    );
  }
  const isApart = cup?.ends_at && state.reserved === 0 && you !== null;
  return html`<section class="room-notice">
    <p><b><bdi>${cup?.name}</bdi></b>${" "}
      ${cup?.ends_at ? t("together") : table?.waits_until && html`<${Countdown} cup=${cup} at=${table.waits_until} text="waits" />`}
    </p>
    ${cup && isApart && html`<${Button} action=${() => sitDown(cup, here)}>${shell("start")}<//>`}${back}
  </section>`;
}
