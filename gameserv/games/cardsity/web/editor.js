// The sheet that adds a deck or edits a saved one. The host sees what was read before it counts.

import { Dialog, html, texts, useLoaded, useRef, useState } from "gameserv";
import { Preview } from "./preview.js";
import { MOST_MEGABYTES, problemInWords } from "./problems.js";
import { fileOf, linesOf, withMoves } from "./typed.js";

const t = texts("cardsity");
const ENCODINGS = ["", "utf-8", "windows-1250", "windows-1251", "windows-1252"];

/** @typedef {{files: File[], encoding: string, packs: number[], moved: Map<string, string>}} Choice */
/** @typedef {{typed: Record<string, string>, name?: string, choice: Choice | null}} Draft */
/** @typedef {import("gameserv/types").SendDeck} Send */
/** @typedef {{preview: Send, save: Send, onSaved: (deck: any) => void, onClose: () => void}} Actions */

/** Work in progress outlives the sheet, which any tap outside it closes. @type {Map<unknown, Draft>} */
const drafts = new Map();

/** @param {unknown} key @param {() => Draft} fresh @returns {[Draft, (change: Partial<Draft>) => void]} */
function useDraft(key, fresh) {
  const [draft, setDraft] = useState(() => drafts.get(key) ?? fresh());
  return [
    draft,
    (change) => {
      drafts.set(key, { ...draft, ...change });
      setDraft({ ...draft, ...change });
    },
  ];
}

/** @param {File[]} files @returns {Choice} */
const choiceOf = (files) => ({ files, encoding: "", packs: [], moved: new Map() });

/** @param {Send} send @param {Choice} choice */
async function upload(send, { files, encoding, packs, moved }, name = "") {
  if (files.reduce((sum, file) => sum + file.size, 0) > MOST_MEGABYTES * 2 ** 20) {
    throw { code: "too_large", details: {} };
  }
  const body = new FormData();
  for (const file of files) body.append("file", file);
  for (const [text, colour] of moved) body.append(colour, text);
  const query = [...Object.entries({ encoding, name }), ...packs.map((n) => ["pack", `${n}`])];
  return send(body, query);
}

/** @param {Actions} actions */
export function AddDeck(actions) {
  const [draft, change] = useDraft("new", () => ({ typed: { cards: "" }, choice: null }));
  const start = (/** @type {File[]} */ files) => change({ choice: choiceOf(files) });
  const { cards } = draft.typed;

  return html`<${Dialog} title=${t("deck.add")} onClose=${actions.onClose}>
    <div class="stack deck-upload" hidden=${draft.choice !== null}>
      <label class="field">
        <span>${t("deck.files")} <small>${t("deck.files.help")}</small></span>
        <input type="file" multiple onChange=${(/** @type {any} */ { target }) => {
          if (target.files.length > 0) start([...target.files]);
          target.value = "";
        }} />
      </label>
      <${Lines} part="cards" label="deck.paste" ...${{ draft, change }} />
      <button type="button" onClick=${() =>
        cards.trim() &&
        start([new File([cards], `${t("deck.pasted")}.txt`)])}>${t("deck.read")}</button>
    </div>
    ${
      draft.choice &&
      html`<${Review} ...${{ ...actions, draft, change }} draftKey="new" confirm=${t("deck.confirm")}
        back=${t("deck.back")} onBack=${() => change({ choice: null })} />`
    }
  <//>`;
}

/** @param {Actions & {deck: import("gameserv/types").SavedDeck, read: () => Promise<any>}} props */
export function EditDeck({ read, ...props }) {
  const { value: saved, error } = useLoaded(read, []);
  return html`<${Dialog} title=${t("deck.edit", props.deck)} onClose=${props.onClose}>
    ${error && html`<p class="problem" role="alert">${problemInWords(error)}</p>`}
    ${saved ? html`<${Edit} ...${props} saved=${saved} />` : !error && html`<p role="status">${t("deck.reading")}</p>`}
  <//>`;
}

/** @param {Actions & {deck: import("gameserv/types").SavedDeck, saved: any}} props */
function Edit({ deck, saved, ...actions }) {
  const read = (/** @type {Draft["typed"]} */ typed) => choiceOf([fileOf(typed, saved)]);
  const [draft, change] = useDraft(deck.version, () => {
    const typed = linesOf(saved);
    return { typed, name: deck.name, choice: read(typed) };
  });
  const { typed, choice } = draft;
  if (choice) {
    return html`<${Review} ...${{ ...actions, draft, change }} draftKey=${deck.version}
      confirm=${t("deck.save")} back=${t("deck.retype")}
      onBack=${() => change({ typed: withMoves(typed, choice.moved), choice: null })} />`;
  }
  return html`<div class="stack deck-upload">
    <${Lines} part="black" label="deck.black" ...${{ draft, change }} />
    <${Lines} part="white" label="deck.white" ...${{ draft, change }} />
    <button type="button" class="primary" onClick=${() => change({ choice: read(typed) })}>${t("deck.read")}</button>
  </div>`;
}

/** @param {{part: string, label: string, draft: Draft, change: (change: Partial<Draft>) => void}} props */
const Lines = ({ part, label, draft: { typed }, change }) =>
  html`<label class="field">
    <span>${t(label)} <small>${t(`${label}.help`)}</small></span>
    <textarea rows="7" value=${typed[part]}
      onInput=${(/** @type {any} */ { target }) => change({ typed: { ...typed, [part]: target.value } })}></textarea>
  </label>`;

/**
 * @param {Actions & {draft: Draft & {choice: Choice}, draftKey: unknown, confirm: string,
 *   change: (change: Partial<Draft>) => void, back: string, onBack: () => void}} props
 */
function Review({ preview, save, onSaved, onClose, draft, draftKey, change, ...buttons }) {
  const { choice, name } = draft;
  const choose = (/** @type {Choice} */ next) => change({ choice: next });
  // Every card is known, so ticking a pack or moving a card needs no new reading.
  const { value: read, error } = useLoaded(
    () => upload(preview, { ...choice, packs: [], moved: new Map() }),
    [choice.files, choice.encoding],
  );
  const [problem, setProblem] = useState(null);
  const busy = useRef(false);

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    if (busy.current) return;
    busy.current = true;
    await upload(save, choice, name?.trim()).then((deck) => {
      drafts.delete(draftKey);
      onSaved(deck);
      onClose();
    }, setProblem);
    busy.current = false;
  }

  const doubtful =
    choice.encoding ||
    error?.details?.reason === "encoding" ||
    read?.warnings.some((/** @type {any} */ { code }) => code === "encoding_guessed");
  const onlyPack = choice.packs.length === 1 && read?.packs[choice.packs[0] - 1];
  return html`<form class="stack deck-upload" onSubmit=${submit}>
    ${!read && !error && html`<p role="status">${t("deck.reading")}</p>`}
    ${error && html`<p class="problem" role="alert">${problemInWords(error)}</p>`}
    ${
      read &&
      html`<label class="field">
        <span>${t("deck.name")}</span>
        <input type="text" required maxlength="100" value=${name ?? (onlyPack || read).name}
          onInput=${(/** @type {any} */ { target }) => change({ name: target.value })} />
      </label>`
    }
    ${
      doubtful &&
      html`<label class="option">
        <span>${t("deck.encoding")}<small>${t("deck.encoding.help")}</small></span>
        <select value=${choice.encoding}
          onChange=${(/** @type {any} */ { target }) => choose({ ...choice, encoding: target.value })}>
          ${ENCODINGS.map((each) => html`<option value=${each}>${t(`encoding.${each || "auto"}`)}</option>`)}
        </select>
      </label>`
    }
    ${read && html`<${Preview} read=${read} choice=${choice} choose=${choose} />`}
    <div class="row actions">
      ${problem && html`<p class="problem" role="alert">${problemInWords(problem)}</p>`}
      <button type="button" onClick=${buttons.onBack}>${buttons.back}</button>
      ${read && html`<button class="primary">${buttons.confirm}</button>`}
    </div>
  </form>`;
}
