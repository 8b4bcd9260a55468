// A room's socket as component state.

import { useEffect, useMemo, useState } from "preact/hooks";
import { root } from "../client.js";
import { RoomSocket } from "./socket.js";

/** @import { Credentials, LogLine, State } from "../types.js" */
/** @import { Problem } from "../client.js" */

/** A set of handlers to call with each message. */
function topic() {
  /** @type {Set<(...message: any[]) => void>} */
  const handlers = new Set();
  return {
    /** @param {any[]} message */
    publish(...message) {
      for (const handler of handlers) handler(...message);
    },
    /** @param {(...message: any[]) => void} handler */
    subscribe(handler) {
      handlers.add(handler);
      return () => void handlers.delete(handler);
    },
  };
}

/**
 * @param {string} id @param {Credentials} credentials
 * @param {(problem: Problem) => void} refused
 * @param {(problem: Problem, by?: string) => void} ended
 */
export function useConnection(id, credentials, refused, ended) {
  const [latest, setLatest] = useState(
    /** @type {{state?: State, receivedAt: number, log: LogLine[], news: LogLine[]}} */ ({
      receivedAt: 0,
      log: [],
      news: [],
    }),
  );
  const [online, link] = useState(false);
  const [announcement, announce] = useState({ text: "", seconds_left: 0 });
  const connection = useMemo(() => {
    const [chat, signals] = [topic(), topic()];
    /** @type {State["players"]} */
    let players = [];
    let opener = "";
    const socket = new RoomSocket(id, credentials, {
      state(state, lines) {
        players = state.players;
        opener = state.report_to;
        const receivedAt = performance.now();
        setLatest((old) => {
          const unchanged = lines.length === 0 && state.match === old.state?.match;
          if (unchanged) return { ...old, state, receivedAt };
          const log = [...old.log, ...lines].filter(({ match }) => match === state.match);
          return { state, receivedAt, log, news: old.state ? lines : [] };
        });
      },
      chat: chat.publish,
      signal: signals.publish,
      announcement: announce,
      refused,
      link,
      ended(problem) {
        if (opener && problem.code === "no_such_room") {
          location.replace(
            new URL(location.search.includes("tv") ? opener.replace(/#|$/, "?tv#") : opener, root),
          );
        } else ended(problem, players.find(({ player }) => player === problem.details.by)?.label);
      },
    });
    return { socket, onChat: chat.subscribe, onSignal: signals.subscribe };
  }, []);
  useEffect(() => () => connection.socket.close(), []);
  return { ...connection, ...latest, online, announcement };
}
