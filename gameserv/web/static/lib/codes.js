// Codes and passwords as people really type and paste them.

/** The server's codes have no vowels, so they stand out among words. */
const LETTER = "[2-9bcdfghjkmnpqrstvwxz]";
const ONLY_CODE = new RegExp(`^${LETTER}+$`);
const CODE = new RegExp(
  `(?<![\\p{L}\\d])(?:${LETTER}{6,}|${LETTER}{4}-${LETTER}{4})(?![\\p{L}\\d])`,
  "gu",
);

/** The code in a text that may have words around it, if there is one. @param {string} text */
export function codeIn(text) {
  const joined = text.toLowerCase().replace(/[\s-]/g, "");
  if (ONLY_CODE.test(joined)) return joined;
  const found = text.toLowerCase().match(CODE) ?? [];
  // Mere digits are more likely a phone number.
  return (found.find((code) => /[a-z]/.test(code)) ?? found[0])?.replace("-", "");
}

/** The room's id in a link that is not quite right, or in a message. @param {string} text */
export function roomIdIn(text) {
  const linked = text.match(/(?:^|\/)(?:r|rooms?)\/+([\w-]+)/i)?.[1];
  // A classic client may choose any id.
  const last = text.replace(/[?#].*/, "").match(/([\w-]+)\W*$/)?.[1];
  return (linked ?? codeIn(text) ?? last ?? "-").toLowerCase();
}

/** Tries a password without the spaces that keyboards add, and then as it was typed, since a
 * program may have set one with spaces.
 * @template T @param {string | undefined} typed @param {(password?: string) => Promise<T>} attempt
 */
export const withPassword = (typed, attempt) =>
  attempt(typed?.trim()).catch((problem) => {
    if (problem.code !== "wrong_password" || typed === typed?.trim()) throw problem;
    return attempt(typed);
  });
