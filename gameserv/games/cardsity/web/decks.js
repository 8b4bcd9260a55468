// The option `decks`: tick those on offer, or as a room's host add and remove your own.

import { Dialog, explain, html, Icon, request, texts, useLoaded, useState } from "gameserv";
import { AddDeck } from "./upload.js";

const t = texts("cardsity");

/** @param {import("gameserv/types").FieldProps} props */
export function DeckField({ value, onChange, room }) {
  const [changes, setChanges] = useState(0);
  const [adding, setAdding] = useState(false);
  const [doomed, setDoomed] = useState(/** @type {{id: number, name: string} | null} */ (null));
  const [problem, setProblem] = useState(null);
  const path = room ? `cardsity/rooms/${room.id}/decks` : "cardsity/deck/list/json/";
  const token = room?.token;
  const { value: found, error } = useLoaded(() => request(path, { token }), [changes]);
  /** @type {{id: number, name: string}[]} */
  const decks = [...(found?.decks ?? [])].sort((a, b) => a.id - b.id);
  /** @param {number} id */
  const without = (id) => value.filter((/** @type {number} */ each) => each !== id);

  /** @param {number[]} chosen */
  function changed(chosen) {
    onChange(chosen);
    setProblem(null);
    setChanges(changes + 1);
  }

  /** @param {number} id */
  async function remove(id) {
    setDoomed(null);
    const { chosen } = await request(`${path}/${id}`, { method: "DELETE", token });
    changed(without(id).length > 0 ? without(id) : chosen);
  }

  /** A room needs one deck, so the last tick stays. @param {(typeof decks)[0]} deck */
  const row = ({ id, name }) =>
    html`<div key=${id} class="row">
      <label class="option">
        <bdi>${name}</bdi>
        <input type="checkbox" checked=${value.includes(id)} disabled=${without(id).length === 0}
          onChange=${() => onChange(value.includes(id) ? without(id) : [...value, id])} />
      </label>
      ${
        found.yours?.includes(id) &&
        html`<button type="button" class="round" aria-label=${t("deck.remove", { name })}
          onClick=${() => setDoomed({ id, name })}><${Icon} name="close" /></button>`
      }
    </div>`;

  return html`<fieldset class="decks">
    <legend>${t("option.decks")}</legend>
    ${decks.map(row)}
    ${
      room
        ? html`<button type="button" onClick=${() => setAdding(true)}>${t("deck.add")}</button>`
        : html`<small>${t("deck.later")}</small>`
    }
    ${(problem || error) && html`<p class="problem" role="alert">${explain(problem || error, t)}</p>`}
    ${
      doomed &&
      html`<${Dialog} title=${t("deck.remove", doomed)} onClose=${() => setDoomed(null)}>
        <div class="stack">
          <p>${t("deck.remove.help")}</p>
          <div class="row actions">
            <button type="button" onClick=${() => setDoomed(null)}>${t("deck.remove.no")}</button>
            <button type="button" class="primary" onClick=${(/** @type {MouseEvent} */ event) =>
              event.detail < 2 &&
              remove(doomed.id).catch(setProblem)}>${t("deck.remove.yes")}</button>
          </div>
        </div>
      <//>`
    }
    ${
      adding &&
      html`<${AddDeck} path=${path} token=${token} onClose=${() => setAdding(false)}
        onAdded=${(/** @type {number} */ id) => changed([...value, id])} />`
    }
  </fieldset>`;
}
