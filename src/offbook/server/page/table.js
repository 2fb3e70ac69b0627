// The game itself: the conversation, the things, and what can be done to them.

import { $, capital, hintAtScrolling, make, settle, spaced } from "./common.js";
import { keep, recall } from "./kept.js";

export class Table {
  cursor = "";
  #touched = 0;
  #chosen = null; // the thing whose verbs are shown
  #around = null;
  #role = "";
  #prompt = $("text").placeholder;
  #isOffering = true;

  /** `move` sends a call. */
  constructor(names, move) {
    this.name = (role) => (Object.hasOwn(names, role) ? names[role] : capital(spaced(role)));
    this.move = move;
    $("world").onpointerdown = () => (this.#touched = Date.now());
    $("talk").oninput = () => {
      this.#touched = Date.now();
      this.#keepDraft();
    };
    $("act").onclick = () => this.#open($("world").hidden);
    $("text").onfocus = () => this.#open(false);
    // Tapping Send must not take the focus, or a phone would put its keyboard away.
    $("send").onmousedown = (event) => event.preventDefault();
    $("talk").onsubmit = (event) => {
      event.preventDefault();
      const say = $("text").value.trim().toWellFormed?.() ?? $("text").value.trim();
      const to = $("to").value || undefined;
      if (!say) return;
      $("text").value = $("to").value = "";
      this.#touched = 0;
      move({ say, to });
      this.#keepDraft();
    };
    new ResizeObserver(() => this.#scroll()).observe($("lines"));
    for (const id of ["things", "deeds", "menu"]) hintAtScrolling($(id));
  }

  get isBusy() {
    return Date.now() - this.#touched < 4000;
  }

  /** Puts back the line that was being typed in this game, if any. */
  restore() {
    $("text").value = recall("text") ?? "";
  }

  /** A call is on its way. While the connection is down, this is all that shows of its line. */
  sending(say) {
    if (say) $("text").placeholder = `Sending: ${say}`;
    this.offer(false);
  }

  sent(say, isTaken) {
    if (!say) return;
    if ($("text").placeholder === `Sending: ${say}`) $("text").placeholder = this.#prompt;
    if (isTaken) return;
    $("text").value = `${say} ${$("text").value}`.trim();
    this.#keepDraft();
  }

  /** The suggestions are out of date from a move until its outcome is shown. */
  offer(isOffering) {
    this.#isOffering = isOffering;
    for (const button of $("menu").children) button.disabled = !isOffering;
  }

  #keepDraft() {
    keep("text", $("text").value);
    keep("to", $("to").value);
  }

  show(table) {
    const { partner, role } = table;
    this.cursor = table.cursor;
    this.#role = role;
    $("role").textContent = this.name(role);
    $("goal").textContent = table.goal;
    const status = partner ? this.#status(partner) : "";
    if ($("partner").textContent !== status) $("partner").textContent = status;
    $("partner").className = partner?.is_person ? "person" : "";
    $("idle").hidden = !table.is_idle;
    $("typing").textContent = partner?.is_typing ? `${this.name(partner.role)} is about to move…` : "";
    const list = $("lines");
    const isAtEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 80;
    if (table.is_from_start) list.replaceChildren();
    list.append(...table.lines.map((line) => this.#line(line)));
    if (table.lines.some((line) => isAtEnd || line.role === role)) this.#scroll();
    if (table.surroundings) this.#surround(table.surroundings);
  }

  #status({ role, is_person, was_person, may_return }) {
    const name = this.name(role);
    if (is_person) return `${name} is played by another person`;
    if (may_return) return `Your partner is away. A character plays ${name} until they are back`;
    return was_person ? `Your partner has gone. A character plays ${name}` : `A character plays ${name}`;
  }

  #scroll() {
    $("lines").scrollTop = $("lines").scrollHeight;
  }

  #line({ kind, text, role, to, generated }) {
    const isMine = role === this.#role && !generated;
    const isForMe = role === this.#role && generated;
    const who = isMine ? "You" : isForMe ? "A character, in your place," : this.name(role ?? "");
    const item = make("li", { className: `${kind}${isMine ? " mine" : ""}` });
    if (kind === "say") {
      const label = [who.replace(/,$/, ""), to && `to ${this.name(to)}`, generated && !isForMe && "· character"];
      item.append(make("small", {}, label.filter(Boolean).join(" ")), make("p", { dir: "auto" }, text));
    } else if (kind === "act") {
      if (role === "world") item.append(`${text}.`);
      else item.append(make("b", {}, `${who} `), `${text}.`);
    } else {
      item.append(text);
    }
    return item;
  }

  #surround(around) {
    // Redrawing what has not changed would take a button from under a finger.
    const changed = (...keys) =>
      keys.some((key) => JSON.stringify(around[key]) !== JSON.stringify(before?.[key]));
    const before = this.#around;
    this.#around = around;
    $("talk").hidden = around.ended;
    $("ended").hidden = !around.ended;
    $("act").hidden = !around.deeds.length;
    if (around.ended || !around.deeds.length) this.#open(false);
    if (changed("hearers")) {
      const options = around.hearers.map((role) => new Option(this.name(role), role));
      $("to").replaceChildren(new Option("everyone", ""), ...options);
      if (around.hearers.includes(recall("to"))) $("to").value = recall("to");
      $("addressing").hidden = options.length < 2;
    }
    if (changed("menu", "ways", "ended")) {
      const several = new Set(around.menu.map((item) => item.to)).size > 1;
      const label = ({ to, text }) => (several && to ? `${this.name(to)}: ${text}` : text);
      const ways = around.ended ? [] : around.ways;
      $("menu").replaceChildren(
        ...around.menu.map((item) => this.#button(label(item), { choose: item.id, to: item.to || undefined })),
        ...ways.map((way) => this.#button(`Go: ${way.text}`, { go: way.id })),
      );
    }
    if (changed("things", "deeds")) this.#things();
  }

  #button(text, call) {
    return make("button", { disabled: !this.#isOffering, onclick: () => this.move(call) }, text);
  }

  #open(isOpen) {
    $("world").hidden = !isOpen;
    $("act").setAttribute("aria-expanded", isOpen);
    if (isOpen) this.#touched = Date.now();
  }

  #things() {
    const { things, deeds, labels } = this.#around;
    const subjects = new Map();
    for (const [number, deed] of deeds.entries()) {
      const key = deed.id ?? deed.object ?? "";
      subjects.set(key, [...(subjects.get(key) ?? []), { ...deed, label: labels[number] }]);
    }
    const places = new Map();
    for (const [key, [{ id, object }]] of subjects) {
      const { place = "", type, ...state } = (id && things[id]) || {};
      const detail = Object.entries(state).map(([name, value]) => spaced(`${name} ${value}`));
      const chip = make("button", {}, spaced(object ?? "Yourself"), make("small", {}, detail.join(", ")));
      chip.dataset.thing = key;
      chip.setAttribute("aria-pressed", key === this.#chosen);
      chip.onclick = () => {
        this.#chosen = key;
        settle();
        this.#things();
        $("deeds").querySelector("button").focus({ preventScroll: true });
      };
      places.set(place, [...(places.get(place) ?? []), chip]);
    }
    const groups = [...places].sort(([a], [b]) => Boolean(a) - Boolean(b));
    $("things").replaceChildren(
      ...groups.flatMap(([place, chips]) => [make("h2", {}, spaced(place || "at hand")), make("div", {}, ...chips)]),
    );
    const own = Object.entries(things[this.#role] ?? {}).map(([name, value]) => spaced(`${name}: ${value}`));
    if (own.length) $("things").prepend(make("p", { className: "quiet" }, `You · ${own.join(" · ")}`));
    const verbs = subjects.get(this.#chosen)?.map((deed) => this.#deed(deed));
    $("deeds").replaceChildren(...(verbs ?? [make("p", { className: "quiet" }, "Choose a thing.")]));
  }

  #deed({ fields = [], label, ...act }) {
    const inputs = fields.map((name) => {
      const value = recall(`field ${name}`) ?? "";
      const oninput = (event) => keep(`field ${name}`, event.target.value);
      return make("input", { name, value, oninput, placeholder: spaced(name), ariaLabel: name });
    });
    const onsubmit = (event) => {
      event.preventDefault();
      if ($("world").hidden) return; // it has just been done
      const given = inputs.filter((input) => input.value).map((input) => [input.name, input.value]);
      for (const input of inputs) keep(`field ${input.name}`, (input.value = ""));
      this.#open(false);
      this.#touched = 0;
      this.move({ act: given.length ? { ...act, values: Object.fromEntries(given) } : act });
    };
    return make("form", { onsubmit }, ...inputs, make("button", { className: "primary" }, capital(label)));
  }
}
