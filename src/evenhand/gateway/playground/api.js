// Calls to the gateway. Paths are relative, so the page also works under a prefix.

export class Refused extends Error {
  constructor(message, status, code) {
    super(message);
    this.code = code;
    this.status = status;
  }
}

function messageIn(body) {
  const found = body?.error?.message ?? body?.error ?? body?.detail ?? body?.message ?? "no reason given";
  return typeof found === "string" ? found : JSON.stringify(found);
}

async function send(path, { body, key, signal, headers = {} }) {
  if (/[^ -~]/.test(key)) throw new Refused("It holds a character that no key has.", 401);
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }), ...headers },
    body: body && JSON.stringify(body),
    signal,
  }).catch((error) => {
    throw signal?.aborted ? error : new Refused("The gateway cannot be reached. Check that it is running.");
  });
  if (response.ok) return response;
  const failure = await response.json().catch(() => null);
  throw new Refused(messageIn(failure), response.status, failure?.error?.code);
}

export async function json(path, options) {
  return (await send(path, options)).json();
}

export async function* chunks(path, options) {
  const reader = (await send(path, options)).body.pipeThrough(new TextDecoderStream()).getReader();
  const read = () => reader.read().catch(() => ({ done: true }));
  let rest = "";
  for (let piece = await read(); !piece.done; piece = await read()) {
    const events = (rest + piece.value).split("\n\n");
    rest = events.pop();
    for (const event of events) {
      const lines = event.split("\n").filter((line) => line.startsWith("data:"));
      const data = lines.map((line) => line.slice(5)).join("\n").trim();
      if (data === "[DONE]") return;
      if (!data) continue;
      const chunk = JSON.parse(data);
      if (chunk.error) throw new Refused(messageIn(chunk));
      yield chunk;
    }
  }
  throw new Refused("The answer broke off.");
}
