// The parts of the shell's forms.

import { useRef, useState } from "preact/hooks";
import { Problem } from "../client.js";
import { classes, html } from "../lib/html.js";
import { recall } from "../lib/remembered.js";
import { explain, t } from "../texts.js";

const VISIBLE = /[^\p{Z}\p{C}\p{M}\p{Default_Ignorable_Code_Point}\u2800]/u;

/** A form that is sent once at a time, and shows why it was refused.
 * @param {{action: (fields: Record<string, string>, button: string) => Promise<unknown>,
 *   gameTexts?: import("../types.js").Translate, buttons?: any, children: any}} props
 */
export function Form({ action, gameTexts, buttons, children }) {
  const busy = useRef(false);
  const [problem, setProblem] = useState("");

  /** @param {any} event */
  async function submit(event) {
    event.preventDefault();
    // A game's own field may hold a dialog with a form of its own.
    if (busy.current || event.target !== event.currentTarget) return;
    const { target, submitter } = event;
    busy.current = true;
    submitter?.setAttribute("aria-busy", "true");
    setProblem("");
    const fields = /** @type {any} */ (Object.fromEntries(new FormData(target)));
    await action(fields, submitter?.value ?? "").catch((error) =>
      setProblem(explain(error, gameTexts)),
    );
    submitter?.removeAttribute("aria-busy");
    busy.current = false;
  }

  /** The browser can only point at a wrong field that is in view. @param {any} event */
  const reveal = ({ target }) => target.closest("details")?.setAttribute("open", "");

  return html`<form class="stack" onSubmit=${submit} onInvalidCapture=${reveal}>
    ${children}
    <div class=${classes("stack form-end", !buttons && !problem && "unseen")}>
      ${problem && html`<p class="problem" role="alert">${problem}</p>`}
      <div class="row actions">${buttons}</div>
    </div>
  </form>`;
}

/** @param {{label: string, [more: string]: any}} props */
export const TextField = ({ label, ...more }) =>
  html`<label class="field"><span>${label}</span><input type="text" ...${more} /></label>`;

/** @param {{label: string, help?: string, children: any}} props */
export const Option = ({ label, help, children }) =>
  html`<label class="option">
    <span>${label}${help && html`<small>${help}</small>`}</span>${children}
  </label>`;

/** A phone's keyboard would cover the rest of the form, so there it waits for a tap.
 * @param {{name?: string}} props
 */
export const NameField = ({ name = recall("name", "") }) =>
  html`<${TextField} label=${t("your_name")} name="name" required maxlength="40"
    autofocus=${!name && !matchMedia("(pointer: coarse)").matches}
    autocomplete="nickname" enterkeyhint="go" defaultValue=${name} />`;

/** The name without spaces around it. One with nothing to see is refused. @param {string} name */
export function checkedName(name) {
  if (!VISIBLE.test(name)) throw new Problem("bad_name", "");
  return name.trim();
}
