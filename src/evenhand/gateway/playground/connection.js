// The key, the list of models, and what to tell the visitor when a call fails.

import { json } from "./api.js";
import { byId } from "./view.js";

const ABOUT_THE_PAGE = ["host_not_allowed", "origin_not_allowed", "modes_not_allowed"];
// What the gateway said of itself. Null until it has taken the key.
export let about = null;

export const key = () => byId("key").value.trim();

export async function connect() {
  about = await json("playground/about", { key: key() }).catch((error) => {
    about = null;
    throw error;
  });
  byId("model").value ||= about.model ?? "";
}

export async function listModels() {
  const listed = await json("v1/models", { key: key() });
  const names = (listed.data ?? listed).map?.((model) => model.id) ?? [];
  byId("models").replaceChildren(...names.map((name) => new Option(name)));
  byId("model").value ||= names[0] ?? "";
}

// Also shows the key's field, where a key typed there can help.
export function explained(error) {
  if (![401, 403].includes(error.status) || ABOUT_THE_PAGE.includes(error.code)) return error.message;
  if (about && !about.forwards_keys) {
    return `The upstream refused the gateway's own key, so EVENHAND_API_KEY has to change there. It said: ${error.message}`;
  }
  byId("key-field").hidden = false;
  byId("key").focus();
  const who = about ? "The upstream" : "The gateway";
  return key() ? `${who} refused this key: ${error.message}` : `${who} needs an API key.${about ? ` It said: ${error.message}` : ""}`;
}
