// The option `decks`: tick those that the server or the room offers, and your own.

import {
  explain,
  html,
  request,
  savedDecks,
  texts,
  useChange,
  useLoaded,
  useState,
} from "gameserv";
import { AddDeck } from "./editor.js";
import { ConfirmDelete, DeckButton, DeckName, MyDecks } from "./my-decks.js";

/** @import { SavedDeck } from "gameserv/types" */
/** @typedef {{id: number, name: string}} Deck */

const t = texts("cardsity");

/** @param {import("gameserv/types").FieldProps} props */
export function DeckField({ value, onChange, room }) {
  const [changes, setChanges] = useState(0);
  const [adding, setAdding] = useState(false);
  const [doomed, setDoomed] = useState(/** @type {Deck | null} */ (null));
  const [problem, setProblem] = useState(null);
  const path = room ? `cardsity/rooms/${room.id}/decks` : "cardsity/deck/list/json/";
  const token = room?.token;
  const { value: loaded, error } = useLoaded(
    () => Promise.all([request(path, { token }), savedDecks("cardsity")?.list()]),
    [changes],
  );
  const [found, mine] = loaded ?? [];
  const versions = mine?.decks.map(({ version }) => version) ?? [];
  /** @type {Deck[]} */
  const offered = [...(found?.decks ?? [])]
    .filter(({ id }) => !versions.includes(id))
    .sort((a, b) => a.id - b.id);
  /** @type {number[]} */
  const ticked = value;
  /** @param {number} [id] */
  const without = (id) => ticked.filter((each) => each !== id);

  // A deck that is gone has no row, so nobody could untick it.
  useChange(loaded, () => {
    const left = ticked.filter((id) => versions.includes(id) || offered.some((d) => d.id === id));
    if (loaded && left.length < ticked.length) onChange(left.length > 0 ? left : [offered[0].id]);
  });

  /** @param {number[]} chosen */
  function changed(chosen) {
    onChange(chosen);
    setChanges((count) => count + 1);
  }

  /** A deck that is added or edited here counts at once, as an upload to the room does.
   * @param {SavedDeck} [now] @param {SavedDeck} [before]
   */
  async function savedChanged(now, before) {
    setProblem(null);
    if (!now || (before && !ticked.includes(before.version))) return changed(ticked);
    const decks = [...without(before?.version), now.version];
    if (room) {
      const body = { command: { type: "configure", options: { decks } } };
      await request(`api/v1/rooms/${room.id}/commands`, { body, token }).catch(setProblem);
    }
    changed(decks);
  }

  /** @param {number} id */
  async function remove(id) {
    setProblem(null);
    const { chosen } = await request(`${path}/${id}`, { method: "DELETE", token });
    changed(without(id).length > 0 ? without(id) : chosen);
  }

  /** @param {boolean} dry @returns {import("./editor.js").Send} */
  const toRoom = (dry) => (body, query) =>
    request(`${path}?${new URLSearchParams([...query, ["dry_run", `${dry}`]])}`, { body, token });

  /** A room needs one deck, so the last tick stays. @param {Deck} deck */
  const label = ({ id, ...deck }) =>
    html`<label class="option">
      <${DeckName} ...${deck} />
      <input type="checkbox" checked=${ticked.includes(id)} disabled=${without(id).length === 0}
        onChange=${() => onChange(ticked.includes(id) ? without(id) : [...ticked, id])} />
    </label>`;

  /** @param {Deck} deck */
  const row = (deck) =>
    html`<div key=${deck.id} class="row">
      ${label(deck)}
      ${
        found.yours?.includes(deck.id) &&
        html`<${DeckButton} icon="close" text="deck.remove" name=${deck.name} onClick=${() => setDoomed(deck)} />`
      }
    </div>`;

  const forGuests = room
    ? html`<button type="button" onClick=${() => setAdding(true)}>${t("deck.add")}</button>`
    : html`<small>${t("deck.later")}</small>`;

  return html`<fieldset class="decks">
    <legend>${t("option.decks")}</legend>
    ${offered.map(row)}
    ${
      mine
        ? html`<div class="my-decks" role="group" aria-label=${t("deck.mine")}>
            ${versions.length > 0 && html`<b aria-hidden="true">${t("deck.mine")}</b>`}
            <${MyDecks} listed=${mine} onChanged=${savedChanged} preview=${room && toRoom(true)}
              label=${(/** @type {SavedDeck} */ { version, name, counts }) => label({ id: version, name, ...counts })} />
          </div>`
        : loaded && forGuests
    }
    ${(problem || error) && html`<p class="problem" role="alert">${explain(problem || error, t)}</p>`}
    ${
      doomed &&
      html`<${ConfirmDelete} name=${doomed.name} help=${t("deck.remove.help")}
        remove=${() => remove(doomed.id).catch(setProblem)} onClose=${() => setDoomed(null)} />`
    }
    ${
      adding &&
      html`<${AddDeck} preview=${toRoom(true)} save=${toRoom(false)} onClose=${() => setAdding(false)}
        onSaved=${(/** @type {Deck} */ { id }) => changed([...ticked, id])} />`
    }
  </fieldset>`;
}
