// Turn alerts on this device.

import { useState } from "preact/hooks";
import { root } from "../client.js";
import { html } from "../lib/html.js";
import { asPerson } from "../lib/person.js";
import { recall, remember } from "../lib/remembered.js";
import { explain, language, texts } from "../texts.js";

const t = texts("people");
const PATH = "api/v1/me/push";

async function subscribe() {
  // Safari asks only in direct answer to a tap, so this comes first.
  if ((await Notification.requestPermission()) !== "granted") throw { code: "push_denied" };
  const worker = await navigator.serviceWorker.register(new URL(`web/worker.js?${language}`, root));
  const starting = worker.installing ?? worker.waiting;
  while (!worker.active && starting?.state !== "redundant") {
    await new Promise((changed) => starting?.addEventListener("statechange", changed));
  }
  const { public_key: applicationServerKey } = await asPerson(PATH);
  await (await worker.pushManager.getSubscription())?.unsubscribe();
  const subscription = await worker.pushManager
    .subscribe({ userVisibleOnly: true, applicationServerKey })
    .catch(() => Promise.reject({ code: "push_failed" }));
  await asPerson(PATH, { body: subscription.toJSON() });
}

/** @param {{subscribed?: boolean}} props */
export function TurnAlerts({ subscribed = recall("alerts", false) }) {
  const [on, setOn] = useState(subscribed);
  const [problem, setProblem] = useState(null);
  if (!("PushManager" in window && "serviceWorker" in navigator)) {
    return html`<p class="quiet">${t(isSecureContext ? "alerts.install" : "alerts.insecure")}</p>`;
  }

  async function toggle() {
    await (on ? asPerson(PATH, { method: "DELETE" }) : subscribe());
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
