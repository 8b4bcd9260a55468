// A person's devices: adding one, signing in on one, and revoking one.

import { useState } from "preact/hooks";
import { home, request, root, site } from "../client.js";
import { codeIn } from "../lib/codes.js";
import { html } from "../lib/html.js";
import { asPerson, deviceLabel, nameOf, otherProfiles, person, switchTo } from "../lib/person.js";
import { QrCode } from "../room/invite.js";
import { texts } from "../texts.js";
import { Dialog } from "../widgets/dialog.js";
import { Form, TextField } from "../widgets/forms.js";
import { IconButton } from "../widgets/icons.js";
import { dateOf } from "./matches.js";
import { addPasskey, allowsPasskeys, signInWithPasskey } from "./passkeys.js";

const t = texts("people");

/** @param {{listed: {devices: any[], passkeys: any[]}, act: (work: Promise<unknown>) => void}} props */
export function Devices({ listed: { devices, passkeys }, act }) {
  const [link, setLink] = useState(/** @type {any} */ (null));
  /** @param {string} kind */
  const askFor = (kind) => act(asPerson(`api/v1/me/${kind}`, { method: "POST" }).then(setLink));
  /** @param {string} path @param {string} name @param {string} note @param {boolean} [own] */
  const row = (path, name, note, own) =>
    html`<li key=${path}>
      <span><bdi>${name}</bdi><small>${note}</small></span>
      ${
        !own &&
        html`<${IconButton} icon="close" label=${t("revoke", { name })}
          onClick=${() => act(asPerson(`api/v1/me/${path}`, { method: "DELETE" }))} />`
      }
    </li>`;

  return html`<section class="panel stack">
    <h2>${t("devices")}</h2>
    <ul class="people-list">
      ${devices.map(({ id, label, seen, current }) =>
        row(
          `devices/${id}`,
          label || t("device"),
          current ? t("this_device") : t("last_used", { date: dateOf(seen) }),
          current,
        ),
      )}
      ${passkeys.map(({ id, label, created }) =>
        row(`passkeys/${id}`, t("passkey", { label }), dateOf(created)),
      )}
    </ul>
    ${link && html`<${LinkCode} link=${link} onClose=${() => act(Promise.resolve(setLink(null)))} />`}
    <div class="row actions">
      <button onClick=${() => askFor("links")}>${t("link")}</button>
      ${site.forMembers && html`<button onClick=${() => askFor("televisions")}>${t("television")}</button>`}
      ${allowsPasskeys && html`<button onClick=${() => act(addPasskey())}>${t("passkey.add")}</button>`}
    </div>
    ${allowsPasskeys && passkeys.length === 0 && html`<small>${t("passkey.help")}</small>`}
  </section>`;
}

/** A television's has no QR code.
 * @param {{link: {code: string, url: string, qr?: string[]}, onClose: () => void}} props
 */
const LinkCode = ({ link: { code, url, qr }, onClose }) =>
  html`<${Dialog} title=${t(qr ? "link" : "television")} onClose=${onClose}>
    <div class="link-code">
      <code role="status">${code.replace(/^..../, "$&-")}</code>
      ${qr && html`<${QrCode} rows=${qr} />`}
      <p>${qr ? t("link.help") : t("television.help", { url })}</p>
    </div>
  <//>`;

/** @param {import("../lib/person.js").Profile} profile */
async function enterAs(profile) {
  await switchTo(profile);
  const room = new URLSearchParams(location.search).get("me");
  location.assign(room ? new URL(`r/${encodeURIComponent(room)}`, root) : home);
}

function OtherProfiles() {
  const others = otherProfiles();
  if (others.length === 0) return null;
  return html`<section class="panel stack">
    <h2>${t("others")}</h2>
    ${others.map(
      (each) => html`<button key=${each.id} onClick=${() => enterAs(each)}>
        ${t("others.switch", { name: each.name })}
      </button>`,
    )}
  </section>`;
}

/** A code in the address is only filled in, or a stranger's link could swap your person. */
export function SignIn() {
  /** @param {Record<string, string>} fields @param {string} button */
  async function signIn({ code }, button) {
    const body = { code: codeIn(code) ?? code, device: deviceLabel() };
    const made = await (button === "passkey"
      ? signInWithPasskey()
      : request("api/v1/people/link", { body }));
    await enterAs({ ...made, name: await nameOf(made.key) });
  }
  const buttons = html`<button class="primary">${t("sign_in.code")}</button>
    ${allowsPasskeys && html`<button value="passkey" formnovalidate>${t("sign_in.passkey")}</button>`}`;
  return html`<${OtherProfiles} /><section class="panel">
    <h2>${t("sign_in")}</h2>
    <${Form} action=${signIn} gameTexts=${t} buttons=${buttons}>
      <p>${t("sign_in.help")} ${person() && html`<b>${t("sign_in.replaces")}</b>`}</p>
      <${TextField} label=${t("code")} name="code" required defaultValue=${location.hash.slice(1)}
        autocomplete="one-time-code" autocapitalize="off" spellcheck=${false} />
    <//>
  </section>`;
}
