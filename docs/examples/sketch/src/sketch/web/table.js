import { Fit, html, Prompt, Scores, texts, useState } from "gameserv";
import { Canvas, PENS, useDrawing } from "./drawing.js";

const t = texts("sketch");

export function Table(props) {
  const { state, view, legal, may, you, nameOf, send } = props;
  const drawing = useDrawing(props);
  const [pen, setPen] = useState(0);
  const draws = state.status === "playing" && view.phase === "drawing" && view.artist === you;
  const guesses = may.some((command) => command.type === "guess");
  const scores = Object.entries(view.scores).map(([key, score]) => {
    const player = Number(key);
    return { key, score, name: nameOf(player), active: player === view.artist, you: player === you };
  });

  async function guess(event) {
    event.preventDefault();
    const input = event.target.elements.text;
    if (await send({ type: "guess", text: input.value })) input.value = "";
  }

  return html`<div class="table sketch">
    <${Prompt} yours=${draws || guesses}>${prompt(view, draws, nameOf)}<//>
    <${Scores} rows=${scores} />
    <${Fit}><${Canvas} drawing=${drawing} pen=${draws ? pen : null} label=${t("drawing")} /><//>
    <ul class="tries" aria-live="polite">
      ${view.tries.toReversed().map(({ player, text, points }) => {
        const kind = text ? "wrong" : points ? "right" : "gave_up";
        return html`<li class=${kind}>${t(kind, { name: nameOf(player), text, points })}</li>`;
      })}
    </ul>
    <div class="tools">
      ${
        draws &&
        html`${PENS.map(
          ({ name, colour }, index) => html`<button class="pen" style=${{ background: colour }}
            aria-label=${t(`pen.${name}`)} aria-pressed=${index === pen} onClick=${() => setPen(index)} />`,
        )}
        <button onClick=${drawing.clear}>${t("clear")}</button>`
      }
      ${
        guesses &&
        html`<form onSubmit=${guess}>
          <input name="text" aria-label=${t("your_guess")} placeholder=${t("your_guess")} required
            maxlength="30" autocomplete="off" autocapitalize="none" />
          <button class="primary">${t("guess")}</button>
          <button type="button" onClick=${() => send(legal[0])}>${t("give_up")}</button>
        </form>`
      }
    </div>
  </div>`;
}

function prompt({ phase, word, letters, artist }, draws, nameOf) {
  if (draws) return t("draw", { word });
  if (phase !== "drawing") return t("was", { word });
  return word ? t("found", { word }) : t("watch", { name: nameOf(artist), count: letters });
}
