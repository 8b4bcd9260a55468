// The small parts that the lobby and the room share.

import { root } from "./client.js";
import { classes, html, useRef, useState } from "./ui.js";

export { Dialog } from "./widgets/dialog.js";
export { Icon, IconButton } from "./widgets/icons.js";

export const Logo = () =>
  html`<a class="logo" href=${root.href} aria-label="All games">
    <img src=${new URL("web/icon.svg", root).href} alt="" width="34" height="34" />
  </a>`;

/** @param {{game: import("./types.js").GameInfo}} props */
export function Picture({ game }) {
  const path = game.has_table ? `web/games/${game.name}/picture.svg` : "web/icon.svg";
  return html`<img class="picture" src=${new URL(path, root).href} alt="" />`;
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
