/** Applies a JSON Patch of `add`, `remove` and `replace`, in place.
 * @param {any} document @param {{op: string, path: string, value?: unknown}[]} patch
 */
export function applyPatch(document, patch) {
  for (const { op, path, value } of patch) {
    const steps = path.split("/").map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
    const last = /** @type {string} */ (steps.pop());
    const parent = steps.slice(1).reduce((node, step) => node[step], document);
    if (Array.isArray(parent)) {
      parent.splice(Number(last), op === "add" ? 0 : 1, ...(op === "remove" ? [] : [value]));
    } else if (op === "remove") {
      delete parent[last];
    } else {
      // Not an assignment, since a player may name something "__proto__".
      Object.defineProperty(parent, last, {
        value,
        enumerable: true,
        writable: true,
        configurable: true,
      });
    }
  }
}
