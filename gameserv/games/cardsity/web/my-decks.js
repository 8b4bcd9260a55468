// The decks that a person has saved: to add, edit, download and delete.

import { Dialog, html, Icon, language, savedDecks, texts, useLoaded, useState } from "gameserv";
import { AddDeck, EditDeck } from "./editor.js";
import { problemInWords } from "./problems.js";

/** @import { SavedDeck } from "gameserv/types" */

const t = texts("cardsity");

/** @param {number} bytes */
const megabytes = (bytes) => (bytes / 1e6).toLocaleString(language, { maximumFractionDigits: 1 });

/** @param {{name: string, black?: number, white?: number}} deck */
export const DeckName = ({ name, black, white }) =>
  html`<span>
    <bdi>${name}</bdi>
    ${black !== undefined && html`<small>${t("deck.prompts", { count: black })}, ${t("deck.answers", { count: white })}</small>`}
  </span>`;

/** @param {{icon: string, text: string, name: string, onClick: () => void}} props */
export const DeckButton = ({ icon, text, name, onClick }) =>
  html`<button type="button" class="round" aria-label=${t(text, { name })} title=${t(text, { name })}
    onClick=${onClick}><${Icon} name=${icon} /></button>`;

/** @param {{name: string, help: string, remove: () => void, onClose: () => void}} props */
export function ConfirmDelete({ name, help, remove, onClose }) {
  /** The second tap of a double tap is no answer. @param {MouseEvent} event */
  function confirm({ detail }) {
    if (detail >= 2) return;
    onClose();
    remove();
  }
  return html`<${Dialog} title=${t("deck.remove", { name })} onClose=${onClose}>
    <div class="stack">
      <p>${help}</p>
      <div class="row actions">
        <button type="button" onClick=${onClose}>${t("deck.remove.no")}</button>
        <button type="button" class="primary" onClick=${confirm}>${t("deck.remove.yes")}</button>
      </div>
    </div>
  <//>`;
}

/** On the page "My decks". */
export function SavedDecks() {
  const [changes, setChanges] = useState(0);
  const { value, error } = useLoaded(async () => savedDecks("cardsity")?.list(), [changes]);
  if (error) return html`<p class="problem" role="alert">${problemInWords(error)}</p>`;
  return (
    value &&
    html`<div class="my-decks"><${MyDecks} listed=${value} onChanged=${() => setChanges(changes + 1)}
      label=${(/** @type {SavedDeck} */ { name, counts }) =>
        html`<div class="option"><${DeckName} name=${name} ...${counts} /></div>`} /></div>`
  );
}

/**
 * @param {{listed: {decks: SavedDeck[], quota: any, used: any}, label: (deck: SavedDeck) => any,
 *   onChanged: (now?: SavedDeck, before?: SavedDeck) => void,
 *   preview?: import("./editor.js").Send}} props `preview` is for a new deck
 */
export function MyDecks({ listed: { decks, quota, used }, label, onChanged, preview }) {
  const [sheet, open] = useState(/** @type {{kind: string, deck?: any} | null} */ (null));
  const [problem, setProblem] = useState(null);
  const saved = savedDecks("cardsity");
  if (!saved) return null;
  const { kind, deck } = sheet ?? {};
  const onClose = () => open(null);
  /** @param {Promise<unknown>} work */
  const act = (work) => work.then(() => setProblem(null), setProblem);

  /** @param {SavedDeck} each */
  const row = (each) => html`<div key=${each.id} class="row">
    ${label(each)}
    <${DeckButton} icon="edit" text="deck.edit" name=${each.name} onClick=${() => open({ kind: "edit", deck: each })} />
    <${DeckButton} icon="download" text="deck.download" name=${each.name} onClick=${() => act(saved.download(each, "csv"))} />
    <${DeckButton} icon="close" text="deck.remove" name=${each.name} onClick=${() => open({ kind: "delete", deck: each })} />
  </div>`;

  const limits = [
    quota.decks > 0 && t("deck.quota.decks", { used: used.decks, most: quota.decks }),
    quota.size > 0 &&
      t("deck.quota.size", { used: megabytes(used.size), most: megabytes(quota.size) }),
  ];
  return html`${decks.map(row)}
    ${problem && html`<p class="problem" role="alert">${problemInWords(problem)}</p>`}
    <button type="button" onClick=${() => open({ kind: "add" })}>${t("deck.add")}</button>
    <small class="quiet deck-quota">${[t("deck.kept"), ...limits].filter(Boolean).join(" ")}</small>
    ${
      kind === "add" &&
      html`<${AddDeck} preview=${preview ?? saved.preview} save=${saved.add} onSaved=${onChanged} onClose=${onClose} />`
    }
    ${
      kind === "edit" &&
      html`<${EditDeck} deck=${deck} read=${() => saved.read(deck)} preview=${saved.preview}
        save=${saved.replace(deck)} onSaved=${(/** @type {SavedDeck} */ now) => onChanged(now, deck)} onClose=${onClose} />`
    }
    ${
      kind === "delete" &&
      html`<${ConfirmDelete} name=${deck.name} help=${t("deck.remove.saved")} onClose=${onClose}
        remove=${() => act(saved.remove(deck).finally(() => onChanged()))} />`
    }`;
}
