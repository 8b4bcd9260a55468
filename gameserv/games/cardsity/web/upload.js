// Adding a deck from files or pasted text. The host sees what was read before it counts.

import { Dialog, html, request, texts, useLoaded, useRef, useState } from "gameserv";
import { Preview } from "./preview.js";
import { MOST_MEGABYTES, problemInWords } from "./problems.js";

const t = texts("cardsity");
const ENCODINGS = ["", "utf-8", "windows-1250", "windows-1251", "windows-1252"];

/** @typedef {{files: File[], encoding: string, packs: number[], moved: Map<string, string>}} Choice */

/** Work in progress outlives the sheet, which any tap outside it closes. */
const draft = { text: "", choice: /** @type {Choice | null} */ (null) };

/** @param {string} path @param {string} token @param {Choice} choice @param {boolean} dry */
async function upload(path, token, { files, encoding, packs, moved }, dry) {
  if (files.reduce((sum, file) => sum + file.size, 0) > MOST_MEGABYTES * 2 ** 20) {
    throw { code: "too_large", details: {} };
  }
  const body = new FormData();
  for (const file of files) body.append("file", file);
  for (const [text, colour] of moved) body.append(colour, text);
  const query = new URLSearchParams({ encoding, dry_run: String(dry) });
  for (const pack of packs) query.append("pack", String(pack));
  return request(`${path}?${query}`, { body, token });
}

/** @param {{path: string, token: string, onAdded: (id: number) => void, onClose: () => void}} props */
export function AddDeck({ path, token, onAdded, onClose }) {
  const [choice, setChoice] = useState(draft.choice);
  /** @param {Choice | null} next */
  function choose(next) {
    draft.choice = next;
    setChoice(next);
  }
  const start = (/** @type {File[]} */ files) =>
    choose({ files, encoding: "", packs: [], moved: new Map() });
  const readPasted = () =>
    draft.text.trim() && start([new File([draft.text], `${t("deck.pasted")}.txt`)]);

  return html`<${Dialog} title=${t("deck.add")} onClose=${onClose}>
    <div class="stack deck-upload" hidden=${choice !== null}>
      <label class="field">
        <span>${t("deck.files")} <small>${t("deck.files.help")}</small></span>
        <input type="file" multiple onChange=${(/** @type {any} */ { target }) => {
          if (target.files.length > 0) start([...target.files]);
          target.value = "";
        }} />
      </label>
      <label class="field">
        <span>${t("deck.paste")} <small>${t("deck.paste.help")}</small></span>
        <textarea rows="5" value=${draft.text}
          onInput=${(/** @type {any} */ { target }) => Object.assign(draft, { text: target.value })}></textarea>
      </label>
      <button type="button" onClick=${readPasted}>${t("deck.read")}</button>
    </div>
    ${choice && html`<${Review} ...${{ path, token, choice, choose, onAdded, onClose }} />`}
  <//>`;
}

/**
 * @param {{path: string, token: string, choice: Choice, choose: (choice: Choice | null) => void,
 *   onAdded: (id: number) => void, onClose: () => void}} props
 */
function Review({ path, token, choice, choose, onAdded, onClose }) {
  // Every card is known, so ticking a pack or moving a card needs no new reading.
  const { value: read, error } = useLoaded(
    () => upload(path, token, { ...choice, packs: [], moved: new Map() }, true),
    [choice.files, choice.encoding],
  );
  const [problem, setProblem] = useState(null);
  const busy = useRef(false);

  async function add() {
    if (busy.current) return;
    busy.current = true;
    await upload(path, token, choice, false).then(({ id }) => {
      Object.assign(draft, { text: "", choice: null });
      onAdded(id);
      onClose();
    }, setProblem);
    busy.current = false;
  }

  const doubtful =
    choice.encoding ||
    error?.details?.reason === "encoding" ||
    read?.warnings.some((/** @type {any} */ { code }) => code === "encoding_guessed");
  return html`<div class="stack deck-upload">
    ${!read && !error && html`<p role="status">${t("deck.reading")}</p>`}
    ${error && html`<p class="problem" role="alert">${problemInWords(error)}</p>`}
    ${
      doubtful &&
      html`<label class="option">
        <span>${t("deck.encoding")}<small>${t("deck.encoding.help")}</small></span>
        <select value=${choice.encoding}
          onChange=${(/** @type {any} */ { target }) => choose({ ...choice, encoding: target.value })}>
          ${ENCODINGS.map((name) => html`<option value=${name}>${t(`encoding.${name || "auto"}`)}</option>`)}
        </select>
      </label>`
    }
    ${read && !error && html`<${Preview} read=${read} choice=${choice} choose=${choose} />`}
    <div class="row actions">
      ${problem && html`<p class="problem" role="alert">${problemInWords(problem)}</p>`}
      <button type="button" onClick=${() => choose(null)}>${t("deck.back")}</button>
      ${read && !error && html`<button type="button" class="primary" onClick=${add}>${t("deck.confirm")}</button>`}
    </div>
  </div>`;
}
