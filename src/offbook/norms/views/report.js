"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

// Strings are appended as text nodes, so nothing that a player typed is ever read as markup.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function press(button) {
  button.parentNode.querySelector("[aria-pressed=true]")?.setAttribute("aria-pressed", false);
  button.setAttribute("aria-pressed", true);
}

// Fill a list with a button for each item, and pick the first.
function fill(list, items, describe, pick) {
  const buttons = items.map((item) => {
    const [name, figure, className = ""] = describe(item);
    const button = make("button", className, make("span", "", name), make("span", "number", figure));
    button.onclick = () => {
      press(button);
      pick(item);
    };
    return button;
  });
  list.replaceChildren(...(buttons.length ? buttons : [make("p", "note", "None.")]));
  buttons[0]?.click();
}

function searchable(input, items, textOf, show) {
  input.oninput = () => {
    const wanted = input.value.toLowerCase();
    show(items.filter((item) => textOf(item).toLowerCase().includes(wanted)));
  };
  show(items);
}

function spelledOut(act) {
  return Object.hasOwn(data.objects, act) ? `${act} (${data.objects[act].join(", ")})` : act;
}

function row(number) {
  const [role, text, isAct] = data.rows[number];
  return make("div", isAct ? "row act" : "row", make("span", "role", role), make("span", "text", text));
}

function showBranch(branch) {
  const cards = branch.conversations.map(([rows, times]) => {
    const note = `${rows.length ? "" : "Nothing, "}${times === 1 ? "once" : `${times} times`}`;
    return make("div", "conversation", ...rows.map(row), make("div", "note", note));
  });
  const count = `The ${cards.length} commonest of ${branch.distinct} different conversations.`;
  byId("said").replaceChildren(make("p", "note", count), ...cards);
}

function showJunction(junction) {
  const share = (branch) => {
    const percent = (100 * branch.times) / junction.times;
    return percent < 1 ? "<1%" : `${Math.round(percent)}%`;
  };
  fill(byId("next"), junction.branches, (branch) => [spelledOut(branch.act), share(branch)], showBranch);
}

function showSession(session) {
  const rows = session.rows.map(row);
  rows.forEach((element, index) => element.prepend(make("span", "number", index)));
  for (const [index, reason] of session.marks) {
    rows[index]?.classList.add("odd");
    rows[index]?.append(make("span", "reason", reason));
  }
  const verdict = session.off_script ? "off script" : "on script";
  byId("transcript").replaceChildren(
    make("h2", "", `${session.id}: typicality ${session.typicality}, ${verdict}`),
    make("ul", "reason", ...session.reasons.map((reason) => make("li", "", reason))),
    ...rows,
  );
}

for (const tabs of document.querySelectorAll("[data-tabs]")) {
  const buttons = [...tabs.children];
  for (const button of buttons) {
    button.onclick = () => {
      press(button);
      for (const other of buttons) byId(other.dataset.shows).hidden = other !== button;
    };
  }
  buttons[0].click();
}

for (const image of document.querySelectorAll(".picture img")) {
  image.onclick = () => image.classList.toggle("zoomed");
  // Any smaller, and its labels could not be read.
  image.decode().then(() => (image.style.minWidth = `${0.8 * image.naturalWidth}px`));
}

searchable(byId("find-act"), data.junctions, (junction) => spelledOut(junction.act), (junctions) =>
  fill(byId("acts"), junctions, (junction) => [spelledOut(junction.act), junction.times], showJunction),
);
searchable(byId("find-session"), data.sessions, (each) => [each.id, ...each.reasons].join(" "), (sessions) =>
  fill(byId("ranking"), sessions, (each) => [each.id, each.typicality.toFixed(3), each.off_script ? "off" : ""], showSession),
);
