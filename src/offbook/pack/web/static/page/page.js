// The page. It uses nothing of Offbook but ../offbook.js, so it is also an example of that module.

import { launch } from "../offbook.js";
import { draw, linesOf, make, spaced } from "./lines.js";
import { keep, recall } from "./saves.js";

const $ = (id) => document.getElementById(id);
// Not the address: itch.io gives each upload a new one.
const SAVED_AS = document.title;
const IN_A_FRAME = " To let it, allow third-party cookies on this site.";
const MOST_LINES = 200; // that can be scrolled back to. More would slow each turn on a phone.

let scene, about;
let lines = [];
let moves = Promise.resolve();
let unfinished = 0;

/** Makes a move once those before it have been shown, then saves the game. */
function move(play) {
  $("game").setAttribute("aria-busy", ++unfinished > 0);
  moves = moves
    .then(async () => {
      $("notice").textContent = "";
      await play();
      await save();
    })
    .catch((error) => (error.code === "stopped" ? fail(error) : ($("notice").textContent = error.message)))
    .finally(() => $("game").setAttribute("aria-busy", --unfinished > 0));
}

async function save() {
  const game = { save: await scene.save(), lines, locale: about.locale };
  await keep(SAVED_AS, game).catch(() => {
    $("notice").textContent = `This browser is not saving your game.${top === self ? "" : IN_A_FRAME}`;
  });
}

/** Adds a reply to the page, after any lines of the page's own. */
async function show(reply, ...before) {
  about = reply.about ?? about;
  const around = await scene.look();
  const added = [...before, ...linesOf(reply, about)];
  lines = [...lines, ...added].slice(-MOST_LINES);
  const drawn = added.map(draw);
  $("lines").append(...drawn);
  while ($("lines").children.length > MOST_LINES) $("lines").firstChild.remove();
  if (reply.about) introduce();
  offer(reply, around);
  // Go as far down as keeps the start of the latest turn in sight.
  const start = drawn[0] ?? [...$("lines").querySelectorAll(".mine")].at(-1);
  $("scroller").scrollTop = start ? start.offsetTop - 16 : 0;
}

function introduce() {
  $("title").textContent = about.title || SAVED_AS;
  $("locale").hidden = !about.locales.length;
  $("locale").replaceChildren(...["", ...about.locales].map((name) => new Option(language(name), name)));
  $("locale").value = about.locale;
  $("lines").lang = $("menu").lang = about.locale.replace("_", "-");
  $("act").hidden = !about.verbs.length;
  $("verb").replaceChildren(...about.verbs.map((verb) => new Option(spaced(verb), verb)));
}

function language(name) {
  const tag = name.replace("_", "-");
  try {
    return tag ? new Intl.DisplayNames([tag], { type: "language" }).of(tag) : "Original";
  } catch {
    return name; // an author may call a translation anything
  }
}

function offer({ menu, ended }, { name, people = [], ways = [] }) {
  const button = (className, label, text, play) => {
    // A second click must not take what has come to lie under the pointer.
    const onclick = ({ detail }) => !unfinished && detail < 2 && move(play);
    return make("button", { className, onclick, dir: "auto" }, ...(label ? [make("small", {}, label)] : []), text);
  };
  const isToSeveral = new Set(menu.map((item) => item.to).filter(Boolean)).size > 1;
  const choices = menu.map(({ id, text, to, bin }) =>
    button(bin, isToSeveral && to && `To ${about.cast[to] ?? to}`, text, async () => show(await scene.choose(id, { to: to || null }))),
  );
  const exits = ways.map(({ id, text }) =>
    button("way", "Go to", text, async () => show(await scene.go(id), { kind: "mine", text: `→ ${text}` })),
  );
  const hadFocus = $("menu").contains(document.activeElement);
  $("menu").replaceChildren(...(ended ? [] : [...choices, ...exits]));
  if (hadFocus) $("scroller").focus({ preventScroll: true });
  $("place").textContent = name ? [name, ...people.map((id) => about.cast[id] ?? id)].join(" · ") : "";
  $("talk").hidden = ended;
  $("ended").hidden = !ended;
}

async function askForDeed() {
  const { things } = await scene.look();
  const types = [...new Set(Object.values(things).map((thing) => thing.type))].filter(Boolean).sort();
  for (const list of [$("object"), $("target")]) {
    list.replaceChildren(new Option("—", ""), ...types.map((type) => new Option(spaced(type), type)));
  }
  $("acting").showModal();
}

/** `?seed=7` in the address plays the same way each time. */
async function begin() {
  const given = Number.parseInt(new URLSearchParams(location.search).get("seed"));
  const opening = await scene.start({ seed: Number.isSafeInteger(given) ? given : Math.floor(Math.random() * 2 ** 31) });
  lines = [];
  $("lines").replaceChildren();
  await show(opening);
}

async function resume(game, locales) {
  if (locales.includes(game.locale)) await scene.locale(game.locale);
  const { about, menu, ended } = await scene.load(game.save);
  lines = game.lines;
  $("lines").replaceChildren(...lines.map((line) => draw(line)));
  await show({ about, menu, ended, events: [] });
}

function fail(error) {
  console.error(error);
  $("game").hidden = $("progress").hidden = true;
  $("cover").hidden = $("retry").hidden = false;
  $("status").textContent = `The story cannot go on. ${error.message.trim().split("\n").at(-1)}`;
}

$("talk").onsubmit = (event) => {
  event.preventDefault();
  const text = $("text").value.trim();
  $("text").value = "";
  if (text) move(async () => show(await scene.say(text), { kind: "mine", text }));
};
$("wait").onclick = () =>
  move(async () => {
    const reply = await scene.wait(Number(document.body.dataset.patience));
    await show(reply, { kind: "deed", text: "Time passes." });
  });
$("act").onclick = () => move(askForDeed);
$("deed").onsubmit = (event) => {
  event.preventDefault();
  $("acting").close();
  const deed = { verb: $("verb").value, object: $("object").value || null, target: $("target").value || null };
  move(async () => show(await scene.act(deed)));
};
$("locale").onchange = ({ target: { value } }) => move(async () => show(await scene.locale(value)));
$("restart").onclick = () => $("restarting").showModal();
$("again").onclick = $("confirm").onclick = () => {
  $("restarting").close();
  move(begin);
};
$("retry").onclick = () => location.reload();
for (const button of document.querySelectorAll(".cancel")) button.onclick = () => button.closest("dialog").close();
// A phone's keyboard takes half of the screen, and must not hide the last reply.
visualViewport.onresize = () => {
  if (document.activeElement === $("text")) $("lines").lastChild?.scrollIntoView({ block: "nearest" });
};

try {
  const onProgress = (share) => (share < 1 ? ($("progress").value = share) : $("progress").removeAttribute("value"));
  const [story, game] = await Promise.all([launch({ onProgress }), recall(SAVED_AS).catch(() => null)]);
  scene = story.main;
  $("cover").hidden = true;
  $("game").hidden = false;
  // Nothing is saved until the player moves, so a save that would not load is still there.
  if (!game) await begin();
  else {
    await resume(game, story.opening.about.locales).catch(async (error) => {
      await begin();
      $("notice").textContent = `Your saved game could not be loaded, and your next move replaces it: ${error.message}`;
    });
  }
  $("game").setAttribute("aria-busy", false);
  if (matchMedia("(pointer: fine)").matches) $("text").focus({ preventScroll: true });
} catch (error) {
  fail(error);
}
