// Calling the server, and making elements. Players' words only ever become text nodes.

const DOUBLE_TAP_MS = 500;
const OUTAGE_MS = 20000; // after which it is likelier that the server was stopped than restarted
const LOST = "The connection is lost. Rejoining…";
const GONE = "The game cannot be reached. The playtest may have been closed. Still trying…";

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

/** Gives a box the class `more` while it has more to scroll to. Phones draw no scroll bar. */
export function hintAtScrolling(box) {
  const look = () => {
    const below = box.scrollHeight - box.clientHeight - box.scrollTop;
    const beyond = box.scrollWidth - box.clientWidth - Math.abs(box.scrollLeft);
    box.classList.toggle("more", Math.max(below, beyond) > 12);
  };
  box.addEventListener("scroll", look, { passive: true });
  new ResizeObserver(look).observe(box);
  new MutationObserver(look).observe(box, { childList: true });
}

export function warn(text) {
  $("trouble").textContent = text;
  $("trouble").hidden = !text || !$("closed").hidden;
}

/** Resolves to the reply. It tries until the server answers, and rejects if that is a refusal. */
export async function call(method, path, body) {
  const start = Date.now();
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
    const complaint = capital(reply?.value?.error?.message ?? (Date.now() - start < OUTAGE_MS ? LOST : GONE));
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
