import { html, Prompt, Scores, texts } from "gameserv";
import { Board, Commands, Counters, Dice } from "gameserv/boards";
import game from "./static.js";

const t = texts("beeline");
const ICONS = { clover: "♣", heather: "✿", linden: "❦" };
const HIVES = ["●", "■", "▲", "◆"];

export function Table(props) {
  const { state, view, legal, you, nameOf, send, log, news, logText } = props;
  const seat = (player) => view.players.findIndex((each) => each.player === player);
  const hive = (player) => html`<i class=${`hive seat-${seat(player)}`}>${HIVES[seat(player)]}</i>`;
  const name = (flower) => t(`value.${flower}`);

  const hexes = view.meadows.map(({ flower, number }, meadow) => {
    const [q, r] = game.spots[meadow];
    const build = legal.find((command) => command.meadow === meadow);
    const owner = view.hives[meadow];
    const free = owner === undefined;
    return {
      q,
      r,
      class: `${flower} ${Math.max(...view.dice) >= number ? "blooming" : ""}`,
      label: t(free ? "meadow" : "hive", { flower: name(flower), number, name: free || nameOf(owner) }),
      onClick: build && (() => send(build)),
      content: html`<b>${ICONS[flower]}${number}+</b>${!free && hive(owner)}`,
    };
  });
  const rows = view.players.map(({ player, score, ...held }) => ({
    name: html`${hive(player)} ${nameOf(player)}`,
    note: t("held", held),
    score,
    active: view.awaited.includes(player),
    you: player === you,
  }));
  const hand = game.flowers.map((flower) => ({
    icon: ICONS[flower],
    label: name(flower),
    class: flower,
    count: view.hand?.filter((card) => card === flower).length,
  }));
  const offer = view.offer && { give: view.offer.give.map(name), want: name(view.offer.want) };
  const prompt = legal.length
    ? t(`step.${view.step}`, { ...offer, name: nameOf(view.mover) })
    : t("waiting", { names: view.awaited.map(nameOf) });

  return html`<div class="table beeline">
    <${Scores} rows=${rows} />
    ${state.status === "playing" && html`<${Prompt} yours=${legal.length > 0}>${prompt}<//>`}
    <${Board} label=${t("map")} hexes=${hexes} big=${props.big}>
      <${Dice} values=${view.dice} roll=${news.find(({ entry }) => entry.dice)?.seq} />
      <small>${t("round", { round: view.round, rounds: game.rounds })}</small>
    <//>
    <p class="latest">${log.slice(-2).map(({ entry }) => `${logText(entry)} `)}</p>
    ${view.hand && html`<${Counters} label=${t("hand")} items=${hand} />`}
    <${Commands} ...${props} except=${["build"]} />
  </div>`;
}
