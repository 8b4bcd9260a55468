// Picking cards from your hand, and writing one of your own.

import {
  classes,
  Dialog,
  html,
  listOf,
  Prompt,
  texts,
  useChange,
  useChoice,
  useRef,
  useState,
} from "gameserv";
import { isLong, PromptCard } from "./prompt.js";

/** @import { TableProps } from "gameserv/types" */

const t = texts("cardsity");
const MOST_NAMED = 3;

/** @param {TableProps} props */
export function Answering(props) {
  const { state, view, legal, may, pending, send } = props;
  const { mine, prompt } = view;
  // A written card joins the end of the hand, so these places stay right.
  const [picked, setPicked] = useChoice(placesOf(mine), String(state.turn));
  const hand = useRef(/** @type {HTMLElement | null} */ (null));
  const [writing, setWriting] = useState(false);
  const awaited = legal.length > 0 && !pending.some(({ type }) => type === "play");
  const cards = mine?.answer ?? picked.map((index) => mine.hand[index]);
  const missing = prompt.blanks - picked.length;

  useChange(mine?.jokers, (before) => {
    if (mine?.jokers < before) {
      if (awaited) pick([...picked.slice(0, prompt.blanks - 1), mine.hand.length - 1]);
      // By then the prompt has grown by the new card's text.
      requestAnimationFrame(() =>
        hand.current?.lastElementChild?.scrollIntoView({ block: "nearest" }),
      );
    }
  });

  /** @param {number[]} places */
  function pick(places) {
    setPicked(places);
    select(
      props,
      places.map((index) => mine.hand[index]),
    );
  }

  /** @param {number} index @param {MouseEvent} event */
  function toggle(index, event) {
    if (!picked.includes(index)) pick([...picked.slice(0, prompt.blanks - 1), index]);
    // A double tap must not pick a card and at once put it back.
    else if (event.detail < 2) pick(picked.filter((each) => each !== index));
  }

  /** @param {string} text @param {number} index */
  function card(text, index) {
    const place = awaited ? picked.indexOf(index) : -1;
    return html`<button class=${classes("white-card", isLong(text) && "long")} disabled=${!awaited}
      aria-pressed=${place >= 0} onClick=${(/** @type {MouseEvent} */ event) => toggle(index, event)}>
      <bdi>${text}</bdi>
      ${place >= 0 && prompt.blanks > 1 && html`<span class="place">${place + 1}</span>`}
    </button>`;
  }

  return html`<${PromptCard} state=${state} cards=${cards} />
    <${Prompt} yours=${awaited}>${awaited ? t("answer", { count: prompt.blanks }) : waiting(props)}<//>
    ${
      mine?.hand.length > 0 &&
      html`<div ref=${hand} class="cardsity-cards scrolls" role="group" tabindex="0" aria-label=${t("your_hand")}>
        ${mine.hand.map(card)}
      </div>`
    }
    ${
      awaited &&
      html`<div class="row actions">
        ${
          may.some(({ type }) => type === "joker") &&
          html`<button onClick=${() => setWriting(true)}>${t("joker", { count: mine.jokers })}</button>`
        }
        ${picked.length > 1 && html`<button onClick=${() => pick([...picked.slice(1), picked[0]])}>${t("swap")}</button>`}
        <button class="primary" disabled=${missing > 0} onClick=${() => send({ type: "play", cards })}>
          ${missing > 0 ? t("pick", { count: missing }) : t("play")}
        </button>
      </div>`
    }
    ${awaited && writing && html`<${Joker} send=${send} onClose=${() => setWriting(false)} />`}`;
}

/** Where the cards that were selected before a reload are. @param {any} mine @returns {number[]} */
function placesOf(mine) {
  const hand = [...(mine?.hand ?? [])];
  return (mine?.selected ?? []).map((/** @type {string} */ text) => {
    const place = hand.indexOf(text);
    hand[place] = null;
    return place;
  });
}

/** The server plays the selection if time runs out, even while the phone is locked.
 * @param {TableProps} props @param {string[]} cards
 */
export const select = ({ send }, cards) =>
  send({ type: "select", cards }, { repeat: true, turn: true });

/** @param {TableProps} props */
export function waiting({ view, you, nameOf }) {
  if (view.newcomers.includes(you)) return t("dealt_in_soon");
  const awaited = view.scores
    .map((/** @type {any} */ { player }) => player)
    .filter(
      (/** @type {number} */ p) => ![view.czar, ...view.answered, ...view.newcomers].includes(p),
    );
  const whom =
    awaited.length > MOST_NAMED
      ? t("awaiting.many", { count: awaited.length })
      : t("awaiting", { names: listOf(awaited.map(nameOf)) });
  return you !== null && you === view.czar ? `${t("you_judge")} ${whom}` : whom;
}

/** @param {{send: TableProps["send"], onClose: () => void}} props */
function Joker({ send, onClose }) {
  /** @param {any} event */
  async function write(event) {
    event.preventDefault();
    await send({ type: "joker", text: event.target.text.value.trim() });
    onClose();
  }
  return html`<${Dialog} title=${t("joker.title")} onClose=${onClose}>
    <form class="stack" onSubmit=${write}>
      <label class="field">
        <span>${t("joker.text")}</span>
        <input type="text" name="text" required pattern=".*\\S.*" maxlength="64" autocomplete="off" autofocus />
      </label>
      <button class="primary">${t("joker.add")}</button>
    </form>
  <//>`;
}
