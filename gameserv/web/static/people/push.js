// Turn alerts on this device.

import { useState } from "preact/hooks";
import { root } from "../client.js";
import { useLoaded } from "../lib/hooks.js";
import { html } from "../lib/html.js";
import { asPerson } from "../lib/person.js";
import { recall, remember } from "../lib/remembered.js";
import { explain, language, texts } from "../texts.js";

const t = texts("people");
const PATH = "api/v1/me/push";

/** Gives the server this browser's subscription, and makes one if need be. */
async function subscribe() {
  const worker = await navigator.serviceWorker.register(new URL(`web/worker.js?${language}`, root));
  const starting = worker.installing ?? worker.waiting;
  while (!worker.active && starting?.state !== "redundant") {
    await new Promise((changed) => starting?.addEventListener("statechange", changed));
  }
  const { public_key: applicationServerKey, subscribed } = await asPerson(PATH);
  // One that the server has dropped is dead, though the browser still holds it.
  if (!subscribed) await (await worker.pushManager.getSubscription())?.unsubscribe();
  const subscription = await worker.pushManager
    .subscribe({ userVisibleOnly: true, applicationServerKey })
    .catch(() => Promise.reject({ code: "push_failed" }));
  await asPerson(PATH, { body: subscription.toJSON() });
}

async function turnOn() {
  // Safari asks only in direct answer to a tap, so this comes first.
  if ((await Notification.requestPermission()) !== "granted") throw { code: "push_denied" };
  await subscribe();
}

/** @type {Promise<void> | undefined} */
let repairing;

/** Renews a subscription that the browser has replaced, or the server has dropped. */
export function repairAlerts() {
  const wanted = recall("alerts", false) && window.Notification?.permission === "granted";
  // If it fails, the switch shows that alerts are off.
  repairing ??= wanted ? subscribe().catch(() => {}) : Promise.resolve();
  return repairing;
}

async function areOn() {
  await repairAlerts();
  return (await asPerson(PATH)).subscribed && window.Notification?.permission === "granted";
}

export function TurnAlerts() {
  const { value: wereOn, error: unknown } = useLoaded(areOn, []);
  const [switched, setOn] = useState(/** @type {boolean | null} */ (null));
  const on = switched ?? wereOn;
  const [problem, setProblem] = useState(null);
  if (!("PushManager" in window && "serviceWorker" in navigator)) {
    return html`<p class="quiet">${t(isSecureContext ? "alerts.install" : "alerts.insecure")}</p>`;
  }

  if (typeof on !== "boolean" && !unknown) return null;

  async function toggle() {
    await (on ? asPerson(PATH, { method: "DELETE" }) : turnOn());
    remember("alerts", !on);
    setOn(!on);
    setProblem(null);
  }
  return html`<div class="stack">
    <p>${t(on ? "alerts.on" : "alerts.help")}</p>
    <button onClick=${() => toggle().catch(setProblem)}>${t(on ? "alerts.stop" : "alerts.start")}</button>
    ${problem && html`<p class="problem" role="alert">${explain(problem, t)}</p>`}
  </div>`;
}
