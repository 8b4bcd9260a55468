import { render } from "preact";
import { request, root } from "./client.js";
import { Gate, Lost } from "./gate.js";
import { Lobby } from "./lobby.js";
import { loadTexts } from "./texts.js";
import { html, useLoaded } from "./ui.js";

function App() {
  const { value, error } = useLoaded(() => request("api/v1/games"), []);
  if (error) return html`<${Lost} problem=${error} />`;
  if (!value) return null;
  const id = location.pathname.slice(root.pathname.length).match(/^r\/([^/]+)/)?.[1];
  return id
    ? html`<${Gate} id=${id.toLowerCase()} games=${value.games} />`
    : html`<${Lobby} games=${value.games} />`;
}

await loadTexts();
render(html`<${App} />`, /** @type {HTMLElement} */ (document.getElementById("app")));
