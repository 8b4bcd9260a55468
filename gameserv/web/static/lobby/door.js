// What a stranger sees of a server for members.

import { useState } from "preact/hooks";
import { request, site } from "../client.js";
import { html } from "../lib/html.js";
import { deviceLabel, keepPerson } from "../lib/person.js";
import { remember } from "../lib/remembered.js";
import { SignIn } from "../people/devices.js";
import { t } from "../texts.js";
import { checkedName, Form, NameField, TextField } from "../widgets/forms.js";
import { SiteBar, Welcome } from "./site.js";

export function Door() {
  const query = new URLSearchParams(location.search);
  let forms = html`<${Join} /><${SignIn} />`;
  if (query.has("me")) forms = html`<${SignIn} /><${Join} />`;
  if (query.has("tv")) forms = html`<${TelevisionCode} />`;
  return html`<${SiteBar} />
    <main class="lobby people"><h1>${site.name}</h1><${Welcome} />${forms}</main>`;
}

function Join() {
  const [linked, setLinked] = useState(history.state?.invitation ?? "");

  /** @param {Record<string, string>} fields */
  async function join(fields) {
    const name = checkedName(fields.name);
    const body = { name, device: deviceLabel(), invitation: linked || fields.invitation };
    const made = await request("api/v1/people", { body }).catch((problem) => {
      if (problem.code !== "invitation_required") throw problem;
      setLinked("");
      throw { code: "wrong_invitation" };
    });
    remember("name", name);
    await keepPerson(made);
    history.replaceState(null, "", location.pathname + location.search);
    location.reload();
  }
  return html`<section class="panel">
    <h2>${t("door")}</h2>
    <${Form} action=${join} buttons=${html`<button class="primary">${t("door.join")}</button>`}>
      <p>${t(linked ? "door.invited" : "door.help")}</p>
      <${NameField} />
      ${
        !linked &&
        html`<${TextField} label=${t("door.code")} name="invitation" required autocomplete="off"
          autocapitalize="off" spellcheck=${false} />`
      }
    <//>
  </section>`;
}

function TelevisionCode() {
  /** @param {Record<string, string>} body */
  async function connect(body) {
    remember("television", (await request("api/v1/televisions", { body })).key);
    location.reload();
  }
  return html`<section class="panel">
    <h2>${t("door.tv")}</h2>
    <${Form} action=${connect} buttons=${html`<button class="primary">${t("door.tv.connect")}</button>`}>
      <p>${t("door.tv.help")}</p>
      <${TextField} label=${t("door.tv.code")} name="code" required autofocus inputmode="numeric"
        autocomplete="off" />
    <//>
  </section>`;
}
