import { html, Prompt, texts, useEffect } from "gameserv";

const t = texts("huddle");

export function Table({ view, send, signal, onSignal, notify, nameOf }) {
  useEffect(() => onSignal((_, player) => notify(t("waves", { name: nameOf(player) }))), []);
  return html`<div class="table">
    <${Prompt}>${t("cheers", { count: view.count })}<//>
    <button onClick=${() => send({ type: "cheer" })}>${t("cheer")}</button>
    <button onClick=${() => signal({ type: "wave" })}>${t("wave")}</button>
  </div>`;
}
