// Passkeys, where the browser and the page's address allow them.

import { request } from "../client.js";
import { asPerson, deviceLabel } from "../lib/person.js";

/** @type {any} */
const Credential = window.PublicKeyCredential;

/** Browsers refuse them for an IP address. */
export const allowsPasskeys =
  Boolean(Credential?.parseCreationOptionsFromJSON) && !/^[\d.]+$|^\[/.test(location.hostname);

/** @param {ArrayBuffer | null | undefined} data */
const base64url = (data) =>
  data &&
  btoa(String.fromCharCode(...new Uint8Array(data)))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");

const FIELDS = ["clientDataJSON", "attestationObject", "authenticatorData", "signature"];

/** `toJSON` throws on the credentials of several password managers. @param {any} credential */
const plain = ({ id, rawId, type, response }) => ({
  id,
  rawId: base64url(rawId),
  type,
  response: Object.fromEntries(FIELDS.map((name) => [name, base64url(response[name])])),
});

/** @param {Promise<any>} asking */
const answerTo = (asking) =>
  asking.then(
    (credential) => ({ credential: plain(credential), device: deviceLabel() }),
    () => Promise.reject({ code: "no_passkey" }),
  );

export async function addPasskey() {
  const options = await asPerson("api/v1/me/passkeys/options", { method: "POST" });
  const publicKey = Credential.parseCreationOptionsFromJSON(options);
  const body = await answerTo(navigator.credentials.create({ publicKey }));
  await asPerson("api/v1/me/passkeys", { body });
}

/** This device's new key. */
export async function signInWithPasskey() {
  const options = await request("api/v1/people/passkey/options", { method: "POST" });
  const publicKey = Credential.parseRequestOptionsFromJSON(options);
  const body = await answerTo(navigator.credentials.get({ publicKey }));
  return request("api/v1/people/passkey", { body });
}
