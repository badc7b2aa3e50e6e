// Rewriting or masking a pasted text.

import { json } from "./api.js";
import { connect, explained, key } from "./connection.js";
import { byId, note, showEdits } from "./view.js";

let running = null;

byId("text-form").addEventListener("submit", async (event) => {
  event.preventDefault();
  running?.abort();
  const { signal } = (running = new AbortController());
  const text = byId("text-input").value;
  byId("text-results").hidden = true;
  note("text-status", "Working…");
  try {
    await connect();
    const result = await json(`guard/${event.submitter?.value ?? "rewrite"}`, { key: key(), signal, body: { text } });
    showEdits(text, result);
    byId("text-results").hidden = false;
    const shortfall = { unchecked: `Not checked: ${result.reason}.`, unresolved: "Some sentences could not be rewritten." };
    note("text-status", shortfall[result.status] ?? "Done.", result.status in shortfall);
  } catch (error) {
    if (!signal.aborted) note("text-status", explained(error), true);
  }
});

byId("copy").addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(byId("result").textContent);
    note("copied", "Copied.");
  } catch {
    // A page served over plain HTTP has no clipboard.
    getSelection().selectAllChildren(byId("result"));
    note("copied", document.execCommand("copy") ? "Copied." : "Selected. Copy it with the keyboard.");
  }
});
