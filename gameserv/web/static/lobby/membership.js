// Whether this browser is let in, on a server for members.

import { request, site } from "../client.js";
import { person, recoverPerson } from "../lib/person.js";
import { recall } from "../lib/remembered.js";

const query = new URLSearchParams(location.search);

/** A link's code leaves the address, so that it is not shared on by mistake. A reload keeps it. */
function takeCode() {
  const invitation = new URLSearchParams(location.hash.slice(1)).get("invitation");
  if (invitation) history.replaceState({ invitation }, "", location.pathname + location.search);
  return invitation;
}

/** The server's games, or null for a stranger.
 * @returns {Promise<import("../types.js").GameInfo[] | null>}
 */
export async function loadGames() {
  const games = async () => (await request("api/v1/games")).games;
  if (!site.forMembers) return (await Promise.all([games(), recoverPerson()]))[0];
  takeCode();
  addEventListener("hashchange", () => takeCode() && location.reload());
  await recoverPerson();
  site.key = () => (query.has("tv") && recall("television", "")) || person()?.key;
  if (!site.key()) return null;
  return games().catch((problem) => {
    if (problem.code === "invitation_required") return null;
    // Somebody who is banned may still download or erase their data.
    if (problem.code === "banned" && query.has("me")) return [];
    throw problem;
  });
}
