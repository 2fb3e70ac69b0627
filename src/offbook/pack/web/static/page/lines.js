// A reply as the lines that a player reads. They are plain data, and are saved with the game.

/** Turns a name such as dining_room or WineGlass into words. */
export const spaced = (name) => name.replaceAll("_", " ").replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").toLowerCase();

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Narration comes after what the player did, and before anyone answers it. */
export function linesOf(reply, about) {
  const notes = (reply.note || reply.refused || "").split("\n").filter(Boolean);
  const rows = reply.events.filter((row) => row.kind !== "state");
  const lines = rows.map((row) => lineOf(row, about));
  const answer = reply.ended ? -1 : rows.findIndex((row) => row.role !== about.player);
  lines.splice(answer < 0 ? lines.length : answer, 0, ...notes.map((text) => ({ kind: "narration", text })));
  return lines;
}

function lineOf({ kind, role, to, text, verb, object, target }, { cast, player }) {
  const name = (id) => cast[id] ?? spaced(id);
  if (kind === "act") {
    const what = spaced([verb, object, target && `→ ${target}`].filter(Boolean).join(" "));
    if (role === "world") return { kind: "deed", text: what.replace(/^appear (.+)/, "$1 appears") };
    return { kind: "deed", text: `${role === player ? "You" : name(role)}: ${what}` };
  }
  if (role === "world") return { kind: "narration", text };
  if (role === player) return { kind: "mine", text };
  const who = to && to !== player ? `${name(role)} → ${name(to)}` : name(role);
  // The golden angle keeps any few colours far apart.
  return { kind: "said", text, who, hue: (Object.keys(cast).indexOf(role) * 137.5 + 80) % 360 };
}

/** With `order`, its place among the lines of a turn, it fades in. */
export function draw({ kind, text, who, hue }, order) {
  const element = make("p", { className: kind, dir: "auto" }, ...(who ? [make("b", {}, who)] : []), text);
  if (who) element.style.setProperty("--hue", hue);
  if (order !== undefined) {
    element.classList.add("new");
    element.style.setProperty("--order", Math.min(order, 8));
  }
  return element;
}
