// Adding a deck from files or pasted text. The host sees what was read before it counts.

import { Dialog, explain, html, request, texts, useLoaded, useRef, useState } from "gameserv";

const t = texts("cardsity");
const MOST_MEGABYTES = 5;
const ENCODINGS = ["", "utf-8", "windows-1250", "windows-1251", "windows-1252"];

/** @typedef {{files: File[], encoding: string, packs: number[]}} Choice */

/** @param {string} path @param {string} token @param {Choice} choice @param {boolean} dry */
async function upload(path, token, { files, encoding, packs }, dry) {
  if (files.reduce((sum, file) => sum + file.size, 0) > MOST_MEGABYTES * 2 ** 20) {
    throw { code: "too_large", details: {} };
  }
  const body = new FormData();
  for (const file of files) body.append("file", file);
  const query = new URLSearchParams({ encoding, dry_run: String(dry) });
  for (const pack of packs) query.append("pack", String(pack));
  return request(`${path}?${query}`, { body, token });
}

/** @param {any} problem */
function inWords(problem) {
  const reason = `deck.error.${problem.details?.reason}`;
  if (t.has(reason)) return t(reason);
  if (problem.code === "too_large") return t("deck.error.too_large", { most: MOST_MEGABYTES });
  // Only the server can name the line that it could not read.
  return problem.code === "invalid" ? problem.message : explain(problem, t);
}

/** @param {{path: string, token: string, onAdded: (id: number) => void, onClose: () => void}} props */
export function AddDeck({ path, token, onAdded, onClose }) {
  const [choice, choose] = useState(/** @type {Choice | null} */ (null));
  const start = (/** @type {File[]} */ files) => choose({ files, encoding: "", packs: [] });
  const pasted = useRef(/** @type {any} */ (null));
  const readPasted = () =>
    pasted.current.value.trim() &&
    start([new File([pasted.current.value], `${t("deck.pasted")}.txt`)]);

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
        <textarea ref=${pasted} rows="5"></textarea>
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
  // The counts of each pack are known, so ticking one needs no new reading.
  const { value: read, error } = useLoaded(
    () => upload(path, token, { ...choice, packs: [] }, true),
    [choice.files, choice.encoding],
  );
  const [problem, setProblem] = useState(null);
  const busy = useRef(false);

  async function add() {
    if (busy.current) return;
    busy.current = true;
    await upload(path, token, choice, false).then(({ id }) => {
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
    ${read && !error && html`<${Preview} read=${read} choice=${choice} choose=${choose} />`}
    ${(problem || error) && html`<p class="problem" role="alert">${inWords(problem || error)}</p>`}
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
    <div class="row actions">
      <button type="button" onClick=${() => choose(null)}>${t("deck.back")}</button>
      ${read && !error && html`<button type="button" class="primary" onClick=${add}>${t("deck.confirm")}</button>`}
    </div>
  </div>`;
}

/** @param {{read: any, choice: Choice, choose: (choice: Choice) => void}} props */
function Preview({ read, choice, choose }) {
  const { packs } = choice;
  const ticked = read.packs.filter((/** @type {any} */ pack) => packs.includes(pack.number));
  /** @param {"black" | "white"} colour */
  const count = (colour) =>
    (ticked.length > 0 ? ticked : [read]).reduce(
      (/** @type {number} */ sum, /** @type {any} */ each) => sum + each[colour],
      0,
    );
  /** @param {number} number */
  const toggle = (number) =>
    choose({
      ...choice,
      packs: packs.includes(number) ? packs.filter((each) => each !== number) : [...packs, number],
    });

  return html`<p role="status">
      <b><bdi>${read.name}</bdi></b>:
      ${` ${t("deck.prompts", { count: count("black") })}, ${t("deck.answers", { count: count("white") })}`}
    </p>
    ${read.warnings.map(
      (/** @type {any} */ { code, count, message, examples }) => html`<div class="problem">
        ${t.has(`deck.warning.${code}`) ? t(`deck.warning.${code}`, { count }) : message}
        <ul>${examples.map((/** @type {string} */ each) => html`<li><bdi>${each}</bdi></li>`)}</ul>
      </div>`,
    )}
    <ul class="deck-sample" aria-label=${t("deck.sample")}>
      ${read.sample.black.map((/** @type {any} */ { text }) => html`<li class="prompt-card">${text}</li>`)}
      ${read.sample.white.map((/** @type {string} */ text) => html`<li class="white-card">${text}</li>`)}
    </ul>
    ${
      read.packs.length > 1 &&
      html`<details>
        <summary>${t("deck.packs", { count: read.packs.length })}</summary>
        ${read.packs.map(
          (/** @type {any} */ { number, name }) => html`<label class="option">
            <bdi>${name}</bdi>
            <input type="checkbox" checked=${packs.includes(number)} onChange=${() => toggle(number)} />
          </label>`,
        )}
      </details>`
    }`;
}
