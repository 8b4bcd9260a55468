import { html } from "../lib/html.js";

/** @param {number} seconds since 1970 */
export const timeOf = (seconds) => new Date(seconds * 1000).toLocaleString();

/** A titled table, with any controls above it.
 * @param {{title: string, headings: string[], rows: any[][], empty: string, children?: any}} props
 */
export const Listing = ({ title, headings, rows, empty, children }) =>
  html`<section class="panel stack" aria-label=${title}>
    <h2>${title}</h2>
    ${children}
    ${
      rows.length === 0
        ? html`<p class="quiet">${empty}</p>`
        : html`<div class="scrolls" tabindex="0">
            <table>
              <thead><tr>${headings.map((heading) => html`<th>${heading}</th>`)}</tr></thead>
              <tbody>
                ${rows.map((row) => html`<tr>${row.map((cell) => html`<td><bdi>${cell}</bdi></td>`)}</tr>`)}
              </tbody>
            </table>
          </div>`
    }
  </section>`;

/** @param {{pages: {older: any, newer: any}}} props */
export const Pager = ({ pages: { older, newer } }) =>
  (older || newer) &&
  html`<div class="row">
    <button disabled=${!newer} onClick=${newer || undefined}>Newer</button>
    <button disabled=${!older} onClick=${older || undefined}>Older</button>
  </div>`;
