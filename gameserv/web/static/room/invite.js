// The link and QR code that bring friends in.

import { useRef, useState } from "preact/hooks";
import { copy } from "../lib/device.js";
import { html } from "../lib/html.js";
import { t } from "../texts.js";

/** @import { RoomContext } from "../types.js" */

/** @param {{rows: string[]}} props */
export function QrCode({ rows }) {
  const squares = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map((run) => `M${run.index} ${y}h${run[0].length}v1H${run.index}z`),
  );
  // A scanner needs four blank squares all round.
  return html`<svg class="qr" role="img" aria-label=${t("qr_code")}
    viewBox=${`-4 -4 ${rows.length + 8} ${rows.length + 8}`} shape-rendering="crispEdges">
    <path d=${squares.join("")} />
  </svg>`;
}

/** @param {{room: RoomContext}} props */
export function Invite({ room: { id, invitation } }) {
  const { url, qr, local_only } = invitation;
  const box = useRef(/** @type {any} */ (null));
  const [copied, setCopied] = useState(false);
  const share = () => navigator.share({ url }).catch(() => {}); // closing the sheet rejects
  return html`<div class="invite">
    ${local_only ? html`<${LocalOnly} />` : html`<${QrCode} rows=${qr} />`}
    <div class="invite-code">
      <p>${t(invitation.expected ? "invite.reserved" : "invite.help")}</p>
      ${id && html`<p class="quiet">${t("room_code")} <code>${id}</code></p>`}
      <a href="?tv" target="_blank">${t("big_screen")}</a>
    </div>
    <div class="row">
      <input type="text" readonly aria-label=${t("invite.link")} ref=${box} value=${url} />
      <button onClick=${async () => setCopied(await copy(box.current))}>${t(copied ? "copied" : "copy")}</button>
      ${"share" in navigator && html`<button onClick=${share}>${t("share")}</button>`}
    </div>
  </div>`;
}

export const LocalOnly = () =>
  html`<p class="problem">
    ${t("local_only")} <code>twistd -n gameserv --listen 0.0.0.0:8080</code>
  </p>`;
