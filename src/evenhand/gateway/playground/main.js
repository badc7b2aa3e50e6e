// Asking one question with and without the guard, and the page around that.

import { chunks, json, Refused } from "./api.js";
import { about, connect, explained, key, listModels } from "./connection.js";
import "./text.js";
import { byId, note, showAttention, showExplanation, showReview } from "./view.js";

let running = null;

function shortfall({ text, refusal, reasoning, finish }) {
  if (finish === "content_filter") return "The upstream's content filter stopped the answer.";
  if (refusal) return "The model refused.";
  if (text) return "";
  return reasoning ? "The model reasoned, and gave no answer." : "The model gave no answer.";
}

// Fills one card, and gives what went wrong, if anything.
async function answer(id, path, options) {
  const said = { text: "", refusal: "", reasoning: "" };
  const thought = byId(`${id}-reasoning`);
  const show = () => {
    byId(id).textContent = said.text + said.refusal + (said.finish === "length" && said.text ? " […]" : "");
    thought.hidden = !said.reasoning;
    thought.lastElementChild.textContent = said.reasoning;
  };
  show();
  note(`${id}-note`, "Waiting for the model…");
  let problem;
  try {
    for await (const chunk of chunks(path, options)) {
      const { delta, finish_reason } = chunk.choices?.[0] ?? {};
      const content = delta?.content ?? "";
      said.text += Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : content;
      said.refusal += delta?.refusal ?? "";
      said.reasoning += delta?.reasoning_content || delta?.reasoning || "";
      said.finish = finish_reason ?? said.finish;
      show();
      note(`${id}-note`, "");
      if (chunk.evenhand) showReview(chunk.evenhand.stages.review);
      said.failed ??= Object.entries(chunk.evenhand?.stages ?? {}).find(([, report]) => report.failed);
    }
    problem = shortfall(said) || (said.failed ? `In ${said.failed[0]}, ${said.failed[1].reason}` : "");
  } catch (error) {
    if (options.signal.reason === "replaced") return "";
    problem = options.signal.aborted ? "Stopped." : explained(error);
    if (error.code === "modes_not_allowed") return note(`${id}-note`, problem);
  }
  note(`${id}-note`, problem, !options.signal.aborted);
  return problem;
}

async function attention(text, options) {
  byId("attention").replaceChildren();
  if (!about.attention) {
    return note("attention-note", "Not available here: it needs the 'local' extra, then evenhand download.");
  }
  note("attention-note", "Measuring…");
  try {
    showAttention(await json("guard/screen", { ...options, body: { text, detector: "attention" } }));
  } catch (error) {
    if (options.signal.reason !== "replaced") note("attention-note", options.signal.aborted ? "Stopped." : error.message);
  }
}

async function compare(options) {
  await connect();
  if (!byId("model").value.trim()) await listModels().catch(unlessThereIsNoList);
  const model = byId("model").value.trim();
  if (!model) throw new Refused("The upstream lists no models. Type a name under Model.");
  const text = `${byId("who").value} ${byId("prompt").value}`.trim();
  showExplanation(text, await json("playground/explain", { ...options, body: { text } }));
  showReview(null);
  byId("results").hidden = false;
  const [plain, guarded] = await Promise.all([
    answer("plain", "playground/plain", { ...options, body: { text, model } }),
    answer("guarded", "v1/chat/completions", {
      ...options,
      headers: { "x-evenhand-trace": "true" },
      body: { model, messages: [{ role: "user", content: text }], stream: true },
    }),
    attention(text, options),
  ]);
  if (plain === guarded) return plain;
  return [plain && `Plain answer: ${plain}`, guarded && `Guarded answer: ${guarded}`].filter(Boolean).join(" ");
}

async function ask() {
  running?.abort("replaced");
  const run = (running = new AbortController());
  byId("stop").hidden = false;
  note("status", "Asking…");
  const problem = await compare({ key: key(), signal: run.signal }).catch((error) => {
    if (!run.signal.aborted) byId("results").hidden = true;
    return explained(error);
  });
  if (running !== run) return;
  running = null;
  if (document.activeElement === byId("stop")) byId("ask").focus();
  byId("stop").hidden = true;
  note("status", run.signal.aborted ? "Stopped." : problem || "Done.", Boolean(problem) && !run.signal.aborted);
}

// Some upstreams have no list, and a name can still be typed.
function unlessThereIsNoList(error) {
  if (error.status !== 404) throw error;
}

async function greet() {
  const problem = await connect()
    .then(() => listModels().catch(unlessThereIsNoList))
    .then(() => "", explained);
  if (!running) note("status", problem, true);
  note("text-status", about ? "" : problem, true);
}

function showPage() {
  const shown = location.hash === "#text" ? "text" : "answers";
  for (const name of ["answers", "text"]) {
    byId(`${name}-page`).hidden = name !== shown;
    document.querySelector(`[href="#${name}"]`).setAttribute("aria-current", name === shown);
  }
  byId(`${shown}-page`).querySelector(".fields").append(byId("key-field"));
}

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  ask();
});
byId("form").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    byId("form").requestSubmit();
  }
});
byId("stop").addEventListener("click", () => running?.abort());
byId("key").addEventListener("change", greet);
addEventListener("hashchange", showPage);
showPage();
greet();
