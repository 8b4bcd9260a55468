// A tournament as component state, and the ways to act on it.

import { useEffect, useState } from "preact/hooks";
import { pageOf, root } from "../client.js";
import { asAnybody, asPerson } from "../lib/person.js";
import { recall, remember } from "../lib/remembered.js";
import { takeSeat } from "../lobby/seating.js";
import { texts } from "../texts.js";

/** `GET /tournaments/ID`, with when it came.
 * @typedef {{id: string, entrants: any[], rounds: any[], standings: any[], may: string[],
 *   receivedAt: number, [field: string]: any}} Cup
 */

const RETRY_MS = 2000;
const LIVE_MS = 3000;
/** Pauses grow with the field, so that all its phones together ask 50 times a second. */
const MS_FOR_EACH = 20;

export const t = texts("tournaments");

/** @param {string} id */
export const pathOf = (id) => `api/v1/tournaments/${encodeURIComponent(id)}`;

/** @param {string} id */
export const linkTo = (id) => new URL(`t/${encodeURIComponent(id)}`, root).href;

/** @param {number} ms */
const pause = (ms) => new Promise((over) => setTimeout(over, ms));

/** Repeats `step` until the component goes. @param {(signal: AbortSignal) => Promise<unknown>} step
 * @param {unknown[]} inputs
 */
function useLoop(step, inputs) {
  useEffect(() => {
    const stopper = new AbortController();
    (async () => {
      while (!stopper.signal.aborted) await step(stopper.signal).catch(() => pause(RETRY_MS));
    })();
    return () => stopper.abort();
  }, inputs);
}

/** @param {string} id @param {boolean} whole with every round, and not just the last */
export function useTournament(id, whole = false) {
  const [latest, setLatest] = useState(/** @type {{cup?: Cup, problem?: any}} */ ({}));
  const [asked, setAsked] = useState(0);
  let [after, last] = [0, whole ? 0 : 1];
  useLoop(
    async (signal) => {
      const path = `${pathOf(id)}?after=${after}&last=${last}`;
      const cup = await asAnybody(path, { signal }).catch((problem) => {
        if (!signal.aborted) setLatest((old) => ({ ...old, problem }));
        after = 0;
        throw problem;
      });
      // All the rounds of a league are open at once.
      if (cup.ends_at && last) last = 0;
      else if (!signal.aborted) {
        after = cup.version;
        // In a hall, each round begins again at table 1.
        for (const { tables } of cup.rounds) {
          for (const table of tables) table.number = table.table - tables[0].table + 1;
        }
        setLatest({ cup: { ...cup, receivedAt: performance.now() } });
        await pause(MS_FOR_EACH * cup.entrants.length);
      }
    },
    [whole, asked],
  );
  return { ...latest, refresh: () => setAsked(performance.now()) };
}

/** The scores at the open tables, by table. @param {Cup} cup @returns {Map<number, any>} */
export function useLive(cup, big = false) {
  const [live, setLive] = useState(new Map());
  const isOn = openTables(cup).some(({ room }) => room);
  useLoop(
    async (signal) => {
      if (isOn && !document.hidden) {
        const { tables } = await asAnybody(`${pathOf(cup.id)}/live`, { signal });
        setLive(new Map(tables.map((/** @type {any} */ each) => [each.table, each])));
      }
      await pause(Math.max(LIVE_MS, big ? 0 : 10 * MS_FOR_EACH * cup.entrants.length));
    },
    [isOn, cup.version],
  );
  return live;
}

/** @param {Cup} cup @returns {any[]} */
export const tablesOf = (cup) => cup.rounds.flatMap(({ tables }) => tables);

/** @param {Cup} cup */
export const openTables = (cup) => tablesOf(cup).filter(({ result }) => !result);

/** @param {Cup} cup @param {string} path @param {object} [body] @param {string} [method] */
export const act = (cup, path, body = {}, method = "POST") =>
  asPerson(`${pathOf(cup.id)}/${path}`, { body, method });

/** Takes the seat, and leaves for its room. @param {Cup} cup @param {string} room */
export async function sitDown(cup, room) {
  await takeSeat(room, recall("name", "") || cup.entrants[cup.you.entrant].name.slice(0, 20));
  remember("table", room);
  location.assign(pageOf(room));
}

/** At a night a phone goes to each new table by itself, once. @param {Cup} [cup] */
export function useFollowing(cup) {
  const room = cup?.format === "night" && cup.you?.room;
  useEffect(() => {
    if (cup && room && recall("table", "") !== room) sitDown(cup, room).catch(() => {});
  }, [room, cup?.receivedAt]);
}
