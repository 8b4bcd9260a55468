// The option `decks`: tick those on offer, or as a room's host upload your own.

import { html, request, useLoaded, useState } from "gameserv";

/** @param {import("gameserv/types").FieldProps} props */
export function DeckField({ value, onChange, room }) {
  const [news, setNews] = useState({ text: "", uploads: 0 });
  const path = room ? `cardsity/rooms/${room.id}/decks` : "cardsity/deck/list/json/";
  const { value: found, error } = useLoaded(
    () => request(path, { token: room?.token }),
    [news.uploads],
  );
  /** @type {{id: number, name: string}[]} */
  const decks = [...(found?.decks ?? [])].sort((a, b) => a.id - b.id);

  /** @param {number} id */
  const toggle = (id) =>
    onChange(
      value.includes(id)
        ? value.filter((/** @type {number} */ each) => each !== id)
        : [...value, id],
    );

  /** @param {any} event */
  async function upload({ target }) {
    const [file] = target.files;
    if (!file) return;
    try {
      const deck = await request(`${path}?filename=${encodeURIComponent(file.name)}`, {
        body: file,
        token: room?.token,
      });
      onChange([...value, deck.id]);
      setNews({ text: "", uploads: news.uploads + 1 });
    } catch (/** @type {any} */ problem) {
      setNews({ ...news, text: problem.message });
    }
    target.value = "";
  }

  return html`<fieldset class="decks">
    <legend>Decks</legend>
    ${decks.map(
      ({ id, name }) => html`<label key=${id} class="option">
        <bdi>${name}</bdi><input type="checkbox" checked=${value.includes(id)} onChange=${() => toggle(id)} />
      </label>`,
    )}
    ${
      room
        ? html`<label class="field">
            <span>Upload a deck <small>(CSV, JSON, or text with one card a line)</small></span>
            <input type="file" onChange=${upload} />
          </label>`
        : html`<small>Once the room is made, Options lets you upload your own.</small>`
    }
    ${(news.text || error) && html`<p class="problem" role="alert">${news.text || error.message}</p>`}
  </fieldset>`;
}
