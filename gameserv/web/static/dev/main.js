// The page of `gameserv dev`: every seat, the timeline and the full state.

import { render } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { request } from "../client.js";
import { classes, html } from "../lib/html.js";
import { addStyles } from "../tables.js";
import { compactJson, Seats } from "./seats.js";

const POLL_MS = 250;

/** @typedef {(path: string, body?: unknown) => Promise<any>} Post */

/** The server's session, and a way to change it. */
function useSession() {
  const [session, setSession] = useState(/** @type {any} */ (null));
  const [online, setOnline] = useState(true);
  useEffect(() => {
    let revision = -1;
    async function poll() {
      try {
        const next = await request(`dev/session?after=${revision}`);
        if (next) setSession((/** @type {any} */ old) => (revision < 0 ? next : newer(old, next)));
        revision = next?.revision ?? revision;
        setOnline(true);
      } catch {
        setSession(null);
        revision = -1;
        setOnline(false);
      }
      setTimeout(poll, POLL_MS);
    }
    poll();
  }, []);
  /** @type {Post} */
  async function post(path, body = {}) {
    const answer = await request(`dev/${path}`, { body });
    if ("revision" in answer) setSession((/** @type {any} */ old) => newer(old, answer));
    return answer;
  }
  return { session, online, post };
}

/** @param {any} old @param {any} next */
const newer = (old, next) => (old && old.revision >= next.revision ? old : next);

function Dev() {
  const { session, online, post } = useSession();
  const [note, setNote] = useState("");
  if (!session) {
    return html`<p class="banner">${online ? "Loading…" : "gameserv dev has stopped."}</p>`;
  }
  document.title = `${session.name} · gameserv dev`;
  /** Shows a refusal, and does not throw it. @type {Post} */
  function act(path, body) {
    setNote("");
    return post(path, body).catch(({ message }) => setNote(message));
  }
  async function save() {
    const saved = await act("test");
    if (saved) setNote(`Saved as ${saved.file}`);
  }
  const { seats, seconds_left: seconds, failure, worked } = session;
  const stopped =
    failure && `Stopped at step ${worked + 1}, ${session.actions[worked]}\n${failure}`;

  return html`<div class="dev">
    <header>
      <h1>${session.name}</h1>
      <${NewGame} session=${session} act=${act} onInvalid=${setNote} />
      <button disabled=${seconds == null} onClick=${() => act("timeout")}>
        Run out the clock${seconds != null && ` (${Math.round(seconds)} s)`}
      </button>
      ${seats && html`<${Chance} forced=${session.forced} act=${act} />`}
      <button disabled=${!seats} onClick=${save}>Save as test</button>
      <p role="status">${note || session.notice}</p>
    </header>
    <main>
      ${[session.problem, stopped].map(
        (text) => text && html`<pre class="problem" role="alert">${text}</pre>`,
      )}
      ${seats && html`<${Seats} session=${session} post=${post} act=${act} />`}
    </main>
    ${
      seats &&
      html`<aside>
        <${Timeline} session=${session} act=${act} />
        <${FullState} state=${session.full_state} post=${post} />
      </aside>`
    }
  </div>`;
}

/** @param {{session: any, act: Post, onInvalid: (text: string) => void}} props */
function NewGame({ session: { table, seats }, act, onInvalid }) {
  /** @param {any} event */
  function submit(event) {
    event.preventDefault();
    const { players, seed, options } = event.target.elements;
    try {
      act("table", {
        players: players.value ? Number(players.value) : null,
        seed: Number(seed.value),
        options: JSON.parse(options.value || "{}"),
      });
    } catch {
      onInvalid('The options must be JSON, such as {"size": 9}.');
    }
  }
  return html`<form onSubmit=${submit}>
    <label>Players <input name="players" type="number" min="1" defaultValue=${table.players}
      placeholder=${seats && seats.length - 1} /></label>
    <label>Seed <input name="seed" type="number" defaultValue=${table.seed} /></label>
    <label>Options <input name="options" defaultValue=${JSON.stringify(table.options)} /></label>
    <button>New game</button>
  </form>`;
}

/** @param {{forced: unknown[], act: Post}} props */
function Chance({ forced, act }) {
  /** @param {any} event */
  function submit(event) {
    event.preventDefault();
    /** @type {string[]} */
    const typed = event.target.elements.results.value.split(/[\s,]+/).filter(Boolean);
    act("chance", { results: typed.map((each) => (/^-?\d+$/.test(each) ? Number(each) : each)) });
    event.target.reset();
  }
  return html`<form onSubmit=${submit}>
    <label>Next chance <input name="results"
      placeholder=${forced.length ? `will be ${forced.join(" ")}` : "such as 6 6"} /></label>
    <button>Force</button>
  </form>`;
}

/** @param {{state: unknown, post: Post}} props */
function FullState({ state, post }) {
  const [draft, setDraft] = useState(/** @type {string | null} */ (null));
  const [problem, setProblem] = useState("");
  /** @param {string | null} text */
  function edit(text) {
    setDraft(text);
    setProblem("");
  }
  async function apply() {
    try {
      await post("state", { state: JSON.parse(draft ?? "") });
      edit(null);
    } catch (/** @type {any} */ error) {
      setProblem(error.message);
    }
  }
  return html`<section aria-label="Full state">
    <h2>Full state</h2>
    ${
      draft === null
        ? html`<pre tabindex="0">${compactJson(state)}</pre>
          <button disabled=${!state} onClick=${() => edit(compactJson(state))}>Edit</button>`
        : html`<textarea aria-label="State" spellcheck=${false} value=${draft}
            onInput=${(/** @type {any} */ { target }) => setDraft(target.value)} />
          ${problem && html`<p class="problem" role="alert">${problem}</p>`}
          <div class="row">
            <button class="primary" onClick=${apply}>Apply</button>
            <button onClick=${() => edit(null)}>Cancel</button>
          </div>`
    }
  </section>`;
}

/** @param {{session: any, act: Post}} props */
function Timeline({ session: { actions, position, worked, branch, branches }, act }) {
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }, [position, branch]);
  /** @param {any} event */
  const switchTo = ({ target: { value } }) =>
    act("place", { branch: Number(value), position: branches[value] });

  return html`<section aria-label="Timeline">
    <h2>Timeline</h2>
    ${
      branches.length > 1 &&
      html`<select aria-label="Branch" value=${branch} onChange=${switchTo}>
        ${branches.map(
          (/** @type {number} */ steps, /** @type {number} */ index) =>
            html`<option value=${index}>Branch ${index + 1}, up to step ${steps}</option>`,
        )}
      </select>`
    }
    <ol ref=${list}>
      ${["Everybody sits down", ...actions].map(
        (text, step) => html`<li>
          <button class=${classes(step > position && "later")} disabled=${step > worked}
            aria-current=${step === position ? "step" : undefined}
            onClick=${() => act("place", { branch, position: step })}>${step}. ${text}</button>
        </li>`,
      )}
    </ol>
    ${position < worked && html`<small>A move made here begins a new branch.</small>`}
  </section>`;
}

await addStyles(new URL("dev.css", import.meta.url).href);
render(html`<${Dev} />`, /** @type {HTMLElement} */ (document.getElementById("app")));
