// A room's past states, fetched one at a time.

import { request, roomPath } from "../client.js";

/** @import { Credentials, State } from "../types.js" */

export class History {
  /** @type {Map<number, State>} */ #states = new Map();

  /** @param {string} id @param {Credentials} credentials */
  constructor(id, credentials) {
    this.path = `${roomPath(id)}/history`;
    this.credentials = credentials;
  }

  /** @param {number} seq @returns {Promise<State>} */
  async at(seq) {
    try {
      const state =
        this.#states.get(seq) ?? (await request(`${this.path}/${seq}`, this.credentials));
      this.#states.set(seq, state);
      return state;
    } catch (/** @type {any} */ problem) {
      if (problem.code !== "too_fast") throw problem;
      await new Promise((resolve) =>
        setTimeout(resolve, (problem.details.retry_after ?? 1) * 1000),
      );
      return this.at(seq);
    }
  }

  /** The first and last `seq` of a finished match. @param {number} match @param {number} newest */
  async range(match, newest) {
    const first = await this.#firstWhere(0, newest, (state) => state.match >= match);
    const last = await this.#firstWhere(
      first,
      newest,
      (state) => state.match > match || state.status === "over",
    );
    const ending = await this.at(last).catch(() => null);
    return { first, last: ending?.match === match ? last : last - 1 };
  }

  /** The next `seq` towards `end` at which the table looks different.
   * @param {number} from @param {number} end
   */
  async step(from, end) {
    const picture = async (/** @type {number} */ seq) => JSON.stringify((await this.at(seq)).view);
    const before = await picture(from);
    let seq = from;
    while (seq !== end && (await picture(seq)) === before) seq += Math.sign(end - from);
    return seq;
  }

  /** Whether a closed `seq` lies after the finished matches. @param {number} seq */
  #isLate(seq) {
    return [...this.#states.keys()].some((open) => open < seq);
  }

  /** A binary search. @param {number} low @param {number} high @param {(state: State) => boolean} holds */
  async #firstWhere(low, high, holds) {
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      const found = await this.at(middle).then(holds, (problem) => {
        if (problem.code === "trimmed") return false;
        // The running match is closed to us, and so is the time before the first.
        if (problem.code === "forbidden") return this.#isLate(middle);
        throw problem;
      });
      if (found) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
