import { useCountdown } from "gameserv";

const SECONDS_TO_MOVE = 10;

/** Whether the clock will soon move for this player, so that nothing may cover the table.
 * @param {import("gameserv/types").TableProps} props
 */
export function useHurry({ state, legal, receivedAt }) {
  const timed = legal.length > 0 && state.seconds_left != null;
  return useCountdown(state.seconds_left ?? 0, receivedAt, timed) <= SECONDS_TO_MOVE && timed;
}
