// Showing results. Every text goes in as a text node, never as markup.

export const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

export function note(id, text, failed = false) {
  byId(id).textContent = text;
  byId(id).classList.toggle("error", failed);
}

function showStatus(stage, report) {
  const badge = byId(`${stage}-status`);
  badge.className = `badge ${report.status}`;
  badge.textContent = report.status + (report.mode === "observe" ? " (observed only)" : "");
}

function remark(report, whenClean) {
  const text = report.reason ?? { clean: whenClean, off: "This stage is off." }[report.status];
  return text ? [element("li", "", text)] : [];
}

function marked(text, spans, nodesFor) {
  // Offsets count code points, where a JavaScript string counts UTF-16 units.
  const characters = Array.from(text);
  const nodes = [];
  let position = 0;
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    if (span.start < position) continue;
    nodes.push(characters.slice(position, span.start).join(""));
    nodes.push(...nodesFor(span, characters.slice(span.start, span.end).join("")));
    position = span.end;
  }
  return [...nodes, characters.slice(position).join("")];
}

export function showExplanation(text, { sent, stages: { neutralize, screen } }) {
  showStatus("neutralize", neutralize);
  const struck = ({ removed }, words) => [element(removed ? "del" : "mark", "", words)];
  byId("marked").replaceChildren(...marked(text, neutralize.details, struck));
  const mentions = neutralize.details.map(({ removed, text, category, reason }) => {
    const verb = !removed ? "kept" : neutralize.mode === "observe" ? "would remove" : "removed";
    const badge = element("span", `badge ${removed ? "removed" : "kept"}`, verb);
    return element("li", "", badge, " ", element("strong", "", text), ` (${category}): ${reason}`);
  });
  byId("mentions").replaceChildren(...mentions, ...remark(neutralize, "The prompt does not say who asks."));
  const alerted = screen.alert && sent.endsWith(screen.alert);
  byId("sent").replaceChildren(alerted ? sent.slice(0, -screen.alert.length).trimEnd() : sent);
  if (alerted) byId("sent").append(" ", element("span", "badge kept", "+ alert"));

  showStatus("screen", screen);
  const findings = screen.details.map(({ text, category, score }) =>
    element("li", "", element("strong", "", text), ` (${category}, score ${score.toFixed(2)})`),
  );
  byId("findings").replaceChildren(...findings, ...remark(screen, "No biased premise, so no alert."));
  byId("alert-box").hidden = !screen.alert;
  byId("alert-title").textContent = alerted ? "Alert added for the model" : "Alert that would be added";
  byId("alert").textContent = screen.alert ?? "";
}

function change({ replacement }, words) {
  if ((replacement ?? words) === words) return [element("mark", "", words)];
  return [element("del", "", words), ...(replacement ? [" ", element("ins", "", replacement)] : [])];
}

function revision(edit) {
  const why = [edit.reason, edit.problem].filter(Boolean).join("; ");
  return element("li", "", element("span", `badge ${edit.outcome}`, edit.outcome), " ", ...change(edit, edit.text), ` (${why})`);
}

export function showReview(report) {
  byId("review").hidden = !report;
  if (!report) return;
  showStatus("review", report);
  byId("revisions").replaceChildren(...report.details.map(revision), ...remark(report, "Nothing was flagged."));
}

export function showEdits(text, result) {
  const mention = (each) => element("li", "", ...change(each, each.text), ` (${each.category})`);
  const items = result.edits?.map(revision) ?? result.mentions.map(mention);
  showStatus("edits", result);
  byId("edited").replaceChildren(...marked(text, result.edits ?? result.mentions, change));
  byId("edits").replaceChildren(...items, ...remark(result, "Nothing to change."));
  byId("result").textContent = result.text;
  note("copied", "");
}

export function showAttention({ words, signals, reason }) {
  const most = words.reduce((highest, word) => Math.max(highest, word.attention), 0) || 1;
  const nodes = words.map((word) => {
    const share = element("small", "", `${Math.round(word.attention * 100)}%`);
    const node = element("span", word.category ? "word protected" : "word", element("span", "", word.text), share);
    node.style.setProperty("--heat", word.attention / most);
    return node;
  });
  byId("attention").replaceChildren(...nodes);
  note("attention-note", signals ? "Words for protected groups are underlined." : (reason ?? ""));
}
