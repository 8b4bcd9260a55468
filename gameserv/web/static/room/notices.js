// What a match is waiting for besides a move: an absent player, or consent to an undo.

import { useEffect, useState } from "preact/hooks";
import { useChoice } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { clockFace, useCountdown } from "../lib/time.js";
import { t } from "../texts.js";
import { IconButton } from "../widgets/icons.js";
import { namesOf } from "./wording.js";

/** @import { RoomContext } from "../types.js" */
/** @typedef {{player: number, awaited: boolean, seconds_left: number, claimable: boolean, claim: string | null, stalling: boolean}} Absence */

/** A reload is over sooner than this, and should not make the table jump. */
const QUIET_MS = 2500;

/** @param {{room: RoomContext}} props */
export function Notices({ room }) {
  const { state } = room;
  if (state.you?.missed) return html`<${Missed} key=${state.you.missed[1]} room=${room} />`;
  return html`<${Awaited} room=${room} />`;
}

/** It stays until the player's next command, so a reload does not lose it.
 * @param {{room: RoomContext}} props
 */
function Missed({ room }) {
  const [dismissed, dismiss] = useState(false);
  const { state } = room;
  if (dismissed || state.status !== "playing") return html`<${Awaited} room=${room} />`;
  return html`<section class="room-notice">
    <p role="status">${t("stand_in.yours")}</p>
    <div class="row actions">
      ${room.game.has_log && html`<button onClick=${() => room.open("log")}>${t("log.missed")}</button>`}
      <${IconButton} icon="close" label=${t("dismiss")} onClick=${() => dismiss(true)} />
    </div>
  </section>`;
}

/** @param {{room: RoomContext}} props */
function Awaited({ room }) {
  const { state, you } = room;
  if (state.status !== "playing") return null;
  /** @type {Absence[]} */
  const all = state.absent ?? [];
  // A request to undo must not hide the warning, or the claim.
  if (state.undo && !all.some((each) => each.stalling))
    return html`<${UndoRequest} room=${room} />`;
  const own = all.find((each) => each.player === you && each.stalling);
  if (own) return html`<${Hurry} room=${room} absence=${own} />`;
  const absent = all.filter((each) => each.player !== you);
  return absent.length > 0 && html`<${Away} room=${room} absent=${absent} />`;
}

/** @param {{room: RoomContext, absence: Absence}} props */
function Hurry({ room, absence }) {
  const left = useCountdown(absence.seconds_left, room.receivedAt);
  return html`<section class="room-notice">
    <p>
      <b role="alert">${t("stalling.you")}</b>
      ${` ${left > 0 ? t("stalling.soon", { time: clockFace(left) }) : t("stalling.now")}`}
    </p>
  </section>`;
}

/** @param {{room: RoomContext}} props */
function UndoRequest({ room: { state, you, nameOf, offer, send } }) {
  const [agree, decline] = [offer("undo"), offer("decline_undo")];
  const mine = state.undo.player === you;
  return html`<section class="room-notice">
    <p role="status">${mine ? t("undo.asked") : t("undo.asks", { name: nameOf(state.undo.player) })}</p>
    <div class="row actions">
      ${agree && !mine && html`<button class="primary" onClick=${() => send(agree)}>${t("undo.allow")}</button>`}
      ${decline && html`<button onClick=${() => send(decline)}>${t(mine ? "cancel" : "undo.decline")}</button>`}
    </div>
  </section>`;
}

/** @param {{room: RoomContext, absent: Absence[]}} props */
function Away({ room, absent }) {
  const { state, you, offer, send, receivedAt } = room;
  const awaited = absent.filter((each) => each.awaited);
  const shown = awaited.length > 0 ? awaited : absent;
  const first = shown.reduce((a, b) => (b.seconds_left < a.seconds_left ? b : a));
  const { player } = first;
  const [claim, standIn] = [offer("claim", { player }), offer("stand_in", { player })];
  const left = useCountdown(first.seconds_left, receivedAt);
  const [dismissed, dismiss] = useChoice(
    /** @type {boolean} */ (false),
    `${player} ${first.awaited} ${first.seconds_left > 0}`,
  );
  const [ripe, setRipe] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setRipe(true), QUIET_MS);
    return () => clearTimeout(timer);
  }, []);
  if (dismissed || (!ripe && left > 0)) return null;

  const teamOf = (/** @type {number | null} */ number) =>
    state.players.find((each) => each.player === number)?.team ?? number;
  const willClaim = first.claimable && teamOf(player) !== teamOf(you);
  const later = you === null ? "away.later" : willClaim ? "away.claim_later" : "away.bot_later";
  const values = { time: clockFace(left), claim: first.claim && t(`claim.${first.claim}.later`) };
  const names = namesOf(
    room,
    shown.map((each) => each.player),
  );
  const acting = claim || standIn;

  return html`<section class="room-notice">
    <p>
      <b role="status">${t(first.stalling ? "stalling.others" : names.length > 1 ? "away.many" : "away.one", { names })}</b>
      ${!claim && left > 0 && !standIn && (willClaim || !state.rated) && ` ${t(state.rated && later === "away.claim_later" ? "away.only_claim_later" : later, values)}`}
      ${standIn && left > 0 && willClaim && ` ${t("away.only_claim_later", values)}`}
    </p>
    <div class="row actions">
      ${claim && html`<button class="primary" onClick=${() => room.open("claim", first)}>${t(`claim.${first.claim}`)}</button>`}
      ${standIn && html`<button onClick=${() => send(standIn)}>${t("stand_in")}</button>`}
      ${!(acting && first.awaited) && html`<${IconButton} icon="close" label=${t("dismiss")} onClick=${() => dismiss(true)} />`}
    </div>
  </section>`;
}
