// Requests to the native API.

/** The server's root, under whatever prefix a proxy gives it. */
export const root = new URL("..", import.meta.url);
/** The front page. It is the root, unless an original client is served there. */
export const home = new URL(document.documentElement.dataset.home ?? "", root);

/** @param {string} name */
const meta = (name) => document.querySelector(`meta[name=${name}]`)?.getAttribute("content") ?? "";

/** The operator's `site` settings. On a server for members, `key` goes with every request. */
export const site = {
  name: meta("application-name"),
  welcome: meta("description"),
  forMembers: "members" in document.documentElement.dataset,
  /** @type {() => string | undefined} */
  key: () => undefined,
};

const DOWNLOAD_MS = 4000;

export class Problem extends Error {
  /** @param {string} code @param {string} detail @param {Record<string, any>} [details] */
  constructor(code, detail, details = {}) {
    super(detail);
    this.code = code;
    this.details = details;
  }
}

const offline = () =>
  new Problem("offline", "The server cannot be reached. Check your connection.");

/** @typedef {{method?: string, body?: unknown, token?: string, password?: string,
 *   person?: string, signal?: AbortSignal}} Call
 */

/**
 * @param {string} path from the server's root
 * @param {Call} [options]
 * @returns {Promise<any>}
 */
export async function request(path, options) {
  return (await respond(path, options)).json().catch(() => {
    throw offline();
  });
}

/** Save a file that may need a token. @param {string} path @param {Call} options */
export async function download(path, options, name = path.split("/").pop()) {
  const href = URL.createObjectURL(await (await respond(path, options)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

/** @param {string} path @param {Call} [options] */
async function respond(path, { method, body, token, password, person, signal } = {}) {
  const headers = new Headers();
  const key = person ?? site.key();
  if (key) headers.set("Person-Key", key);
  if (token) headers.set("Authorization", `Bearer ${token}`);
  else if (password) headers.set("Room-Password", encodeURIComponent(password));
  let problem;
  try {
    const response = await fetch(new URL(path, root), {
      method: method ?? (body === undefined ? "GET" : "POST"),
      headers,
      signal,
      body: body instanceof Blob || body instanceof FormData ? body : JSON.stringify(body),
    });
    if (response.ok) return response;
    problem = await response.json();
  } catch {
    throw offline();
  }
  throw new Problem(problem.code, problem.detail, problem);
}

/** @param {string} id */
export const roomPath = (id) => `api/v1/rooms/${encodeURIComponent(id)}`;

/** The address of a room's page. @param {string} id */
export const pageOf = (id) => new URL(`r/${encodeURIComponent(id)}`, root).href;
