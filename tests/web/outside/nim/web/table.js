import {
  classes,
  html,
  listOf,
  plural,
  request,
  useChoice,
  useEffect,
  useLoaded,
  useRef,
  useState,
  words,
} from "gameserv";

export const howToPlay = ["Take one, two or three sticks."];

export const outcome = ({ view }) => `It took ${plural(view.taken.length, "move")}.`;

export const record = { label: "Save the room", path: (room) => `api/v1/rooms/${room}` };

export const fields = {
  sticks: ({ value, onChange }) =>
    html`<button type="button" onClick=${() => onChange(value + 1)}>Pile of ${value}</button>`,
};

export function Table({ state, view, legal, you, nameOf, send }) {
  const [last, setLast] = useChoice(0, state.status);
  const [hinting, setHinting] = useState(false);
  const hint = useRef(null);
  const { value } = useLoaded(() => request("api/v1/games"), []);
  useEffect(() => (hinting ? hint.current.showModal() : undefined), [hinting]);
  const take = async (command) => (await send(command)) && setLast(command.count);
  const moves = state.status === "playing" ? legal : [];
  const title = value?.games.find(({ name }) => name === state.game).title;

  return html`<div class="nim panel stack">
    <p class="prompt">${plural(view.sticks, "stick")} for ${listOf(view.seats.map(nameOf))}</p>
    <p class=${classes("notice", moves.length === 0 && "waiting")}>
      ${title}: ${you === null ? "watching" : `you took ${last}`}
    </p>
    <div class="menu row actions">
      ${moves.map(
        (move) => html`<button onClick=${() => take(move)}>${words(move.type)} ${move.count}</button>`,
      )}
      <button onClick=${() => setHinting(true)}>Hint</button>
    </div>
    <dialog ref=${hint} aria-label="Hint" onClose=${() => setHinting(false)}>Leave four.</dialog>
  </div>`;
}
