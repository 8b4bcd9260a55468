// The small parts that the lobby and the room share.

import { root } from "./client.js";
import { classes, html, useEffect, useRef, useState } from "./ui.js";

const ICONS = {
  bot: "M5 8h14v11H5zM12 8V4M9 12v1.5M15 12v1.5M9.5 16.5h5M2 12v3M22 12v3",
  close: "M6 6l12 12M18 6 6 18",
  help: "M9 9a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1.2-1.5 2.4M12 17.5v.1M12 2a10 10 0 1 0 .01 0",
  invite: "M9 11a4 4 0 1 0-.01 0M2 21c0-4 3-6.5 7-6.5s7 2.5 7 6.5M19 7v6M16 10h6",
  lock: "M5 11h14v10H5zM8 11V7a4 4 0 0 1 8 0v4",
  muted: "M3 9v6h4l5 4V5L7 9zM16 9l6 6M22 9l-6 6",
  send: "M4 12h15M13 5l7 7-7 7",
  sound: "M3 9v6h4l5 4V5L7 9zM16 9a4 4 0 0 1 0 6M19 6a8 8 0 0 1 0 12",
  up: "M6 14l6-6 6 6",
};

/** @param {{name: keyof typeof ICONS}} props */
export const Icon = ({ name }) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;

/** @param {{icon: string, label: string, [more: string]: any}} props */
export const IconButton = ({ icon, label, ...more }) =>
  html`<button type="button" class="round" aria-label=${label} title=${label} ...${more}>
    <${Icon} name=${icon} />
  </button>`;

export const Logo = () =>
  html`<a class="logo" href=${root.href} aria-label="All games">
    <img src=${new URL("web/icon.svg", root).href} alt="" width="34" height="34" />
  </a>`;

/** @param {{game: import("./types.js").GameInfo}} props */
export function Picture({ game }) {
  const path = game.has_table ? `web/games/${game.name}/picture.svg` : "web/icon.svg";
  return html`<img class="picture" src=${new URL(path, root).href} alt="" />`;
}

/** @param {{title: string, onClose: () => void, children: any}} props */
export function Dialog({ title, onClose, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useEffect(() => dialog.current?.showModal(), []);
  return html`<dialog ref=${dialog} onClose=${onClose} aria-label=${title}>
    <header>
      <h2>${title}</h2>
      <${IconButton} icon="close" label="Close" onClick=${() => dialog.current?.close()} />
    </header>
    ${children}
  </dialog>`;
}

/** A form that is sent once at a time, and shows why it was refused.
 * @param {{action: (fields: Record<string, string>, button: string) => Promise<unknown>,
 *   class?: string, children: any}} props
 */
export function Form({ action, class: kind, children }) {
  const busy = useRef(false);
  const [problem, setProblem] = useState("");
  /** @param {any} event */
  async function submit(event) {
    event.preventDefault();
    if (busy.current) return;
    busy.current = true;
    setProblem("");
    const fields = /** @type {any} */ (Object.fromEntries(new FormData(event.target)));
    await action(fields, event.submitter?.value ?? "").catch((error) => setProblem(error.message));
    busy.current = false;
  }
  return html`<form class=${classes("stack", kind)} onSubmit=${submit}>
    ${children} ${problem && html`<p class="problem" role="alert">${problem}</p>`}
  </form>`;
}

/** @param {{label: string, [more: string]: any}} props */
export const TextField = ({ label, ...more }) =>
  html`<label class="field"><span>${label}</span><input type="text" ...${more} /></label>`;

/** A page with one thing to say, and a way on.
 * @param {{title: string, children: any}} props
 */
export const Notice = ({ title, children }) =>
  html`<main class="gate panel stack">
    <h1>${title}</h1>
    ${children}
    <a class="button" href=${root.href}>See all games</a>
  </main>`;
