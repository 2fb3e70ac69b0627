// Calling the server, and making elements. Players' words only ever become text nodes.

const DOUBLE_TAP_MS = 500;

export const $ = (id) => document.getElementById(id);
export const pause = (ms) => new Promise((done) => setTimeout(done, ms));
export const spaced = (name) => String(name).replaceAll("_", " ");
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

export function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

function keptKey(fresh) {
  try {
    return (localStorage.offbookPlayer = fresh ?? localStorage.offbookPlayer ?? randomKey());
  } catch {
    return randomKey(); // storage is blocked, so this player lasts as long as the page
  }
}

let player = keptKey();

/** After a player has deleted their games, nothing ties new ones to them. */
export function becomeAnother() {
  player = keptKey(randomKey());
}

let settling;

/** A tap changes what is under the finger, so for a moment no other button takes the next one. */
export function settle() {
  document.body.classList.add("settling");
  clearTimeout(settling);
  settling = setTimeout(() => document.body.classList.remove("settling"), DOUBLE_TAP_MS);
}

export function warn(text) {
  $("trouble").textContent = text;
  $("trouble").hidden = !text;
}

/** Resolves to the reply. It tries until the server answers, and rejects if that is a refusal. */
export async function call(method, path, body) {
  for (let tries = 0; ; tries++) {
    let status, reply;
    try {
      const response = await fetch(path, {
        method,
        headers: { "Offbook-Player": player },
        body: body && JSON.stringify(body),
        signal: AbortSignal.timeout(15000),
      });
      status = response.status;
      reply = { value: await response.json() };
    } catch {
      // No answer, or a proxy's in place of the server's.
    }
    const complaint = capital(reply?.value?.error?.message ?? "The connection is lost. Rejoining…");
    if (status === 500) throw new Error("The server could not do that.");
    if (reply && status < 500) {
      if (tries) warn("");
      if (status === 200) return reply.value;
      throw new Error(complaint, { cause: reply.value?.error?.code });
    }
    warn(complaint);
    await pause(Math.min(500 * 2 ** tries, 3000));
  }
}
