// The link and QR code that bring friends in.

import { copy } from "./lib/device.js";
import { html, useRef, useState } from "./ui.js";

/** @param {{rows: string[]}} props */
export function QrCode({ rows }) {
  const squares = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map((run) => `M${run.index} ${y}h${run[0].length}v1H${run.index}z`),
  );
  // A scanner needs four blank squares all round.
  return html`<svg class="qr" role="img" aria-label="QR code of the invitation"
    viewBox=${`-4 -4 ${rows.length + 8} ${rows.length + 8}`} shape-rendering="crispEdges">
    <path d=${squares.join("")} />
  </svg>`;
}

/** @param {{id: string, invitation: import("./types.js").Invitation}} props */
export function Invite({ id, invitation: { url, qr, local_only } }) {
  const box = useRef(/** @type {any} */ (null));
  const [copied, setCopied] = useState(false);
  const share = () => navigator.share({ url }).catch(() => {}); // closing the sheet rejects
  return html`<div class="stack centred invite">
    ${
      local_only
        ? html`<p class="problem">
            Phones cannot join: this server listens on this computer only. Stop it, and run${" "}
            <code>make party</code>${" or "}<code>twistd -n gameserv --listen 0.0.0.0:8080</code>.
          </p>`
        : html`<${QrCode} rows=${qr} />`
    }
    <div class="row">
      <input type="text" readonly aria-label="Invitation link" ref=${box} value=${url} />
      <button onClick=${async () => setCopied(await copy(box.current))}>${copied ? "Copied" : "Copy"}</button>
      ${"share" in navigator && html`<button onClick=${share}>Share</button>`}
    </div>
    <p class="quiet">
      Room code <code>${id}</code> ·${" "}<a href="?tv" target="_blank">Open on a big screen</a>
    </p>
  </div>`;
}
