// The way through a game: the notice, the wait, the table and the survey. The server says which.

import { $, becomeAnother, call, capital, make, pause, randomKey, settle, warn } from "./common.js";
import { enter, keep, recall } from "./kept.js";
import { Table } from "./table.js";

const POLL_MS = { waiting: 700, playing: 600, closed: 2000 };

const invitation = await call("GET", "play").catch((error) => {
  warn(error.message);
  throw error;
});
const table = new Table(invitation.names, (move) => send("POST", "play/move", { ...move, key: randomKey() }));
let step = "";
let game = null; // until the server has said
let sending = Promise.resolve();
let unanswered = 0;
let isStale = false; // something has been done since the last poll set out
let wake = () => {};

const outbox = () => recall("outbox") ?? [];

/** Does things in the order in which they were asked for. What is for a game outlasts a reload. */
function send(method, path, body) {
  const request = { id: randomKey(), step, method, path, body };
  if (game) keep("outbox", [...outbox(), request]);
  settle();
  deliver(request);
}

function endGame(method, survey) {
  keep("isOver", true);
  send(method, "play/survey", survey);
}

function deliver({ id, method, path, body }) {
  unanswered++;
  table.sending(body?.say);
  sending = sending.then(async () => {
    let isTaken = true;
    try {
      await call(method, path, body);
      warn("");
    } catch (error) {
      warn(error.message);
      isTaken = false;
    }
    table.sent(body?.say, isTaken);
    keep("outbox", outbox().filter((each) => each.id !== id));
    unanswered--;
    isStale = true;
    wake();
  });
}

/** Takes up what an earlier page left unanswered. Its keys see that nothing is done twice. */
function resend(now) {
  keep("outbox", outbox().filter((request) => request.step === now));
  outbox().forEach(deliver);
}

async function show(status) {
  if (status.is_closing) return turnTo("closed");
  const now = status.table?.cursor.split(".")[0] ?? "";
  if (now !== game) {
    // A game ends with its survey, unless it is deleted.
    $("deleted").hidden = status.step !== "welcome" || !recall("game") || Boolean(recall("isOver"));
    enter((game = now));
    table.restore();
    resend(status.step);
  }
  if (status.step === "playing") table.show(status.table);
  if (status.step === "waiting") {
    $("countdown").textContent = `If nobody comes in ${Math.ceil(status.seconds_left)} seconds, a character steps in.`;
  }
  if (status.step === step) return;
  if (status.step === "welcome") showProfile(await call("GET", "play/profile"));
  if (status.step === "rating") showSurvey(status.table.partner);
  turnTo(status.step);
}

function turnTo(next) {
  step = next;
  for (const main of document.querySelectorAll("main")) main.hidden = main.id !== step;
  scrollTo(0, 0);
}

function showProfile({ player, games, raters, ratings, age }) {
  const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
  $("profile").hidden = !games;
  $("join").textContent = games ? "Agree and play again" : "Agree and play";
  $("id").textContent = player;
  const source = raters ? `From ${counted(raters, "rating")} by partners.` : "No partner has rated you yet.";
  $("tally").textContent = `${counted(games, "game")} played. ${source}`;
  $("age").textContent = age ? `Your age, they guess: ${age}.` : "";
  $("traits").replaceChildren(
    ...Object.entries(ratings).flatMap(([trait, value]) => [
      make("dt", {}, capital(trait)),
      make("dd", {}, make("progress", { max: 5, value, ariaHidden: true }), value.toFixed(1)),
    ]),
  );
}

function showSurvey(partner) {
  const scale = (name, legend, values) => {
    const choice = (value) => make("label", {}, make("input", { type: "radio", name, value }), String(value));
    return make("fieldset", { className: name }, make("legend", {}, legend), make("div", {}, ...values.map(choice)));
  };
  const isPerson = partner?.was_person;
  $("question").textContent = isPerson ? "Who was your partner, really?" : "How was your partner?";
  $("purpose").textContent = `1 is low and 5 is high. ${isPerson ? "They will see the averages, but not who gave them." : ""}`;
  $("survey").reset();
  $("scales").replaceChildren(
    ...invitation.traits.map((trait) => scale(trait, capital(trait), [1, 2, 3, 4, 5])),
    isPerson ? scale("age", "Their age, at a guess", invitation.ages) : "",
  );
  const { comment = "", ...chosen } = recall("survey") ?? {};
  $("comment").value = comment;
  for (const input of $("scales").querySelectorAll("input")) input.checked = chosen[input.name] === input.value;
}

document.title = $("title").textContent = invitation.title || "Offbook";
$("description").textContent = invitation.description;
$("notice").textContent = invitation.notice;
$("join").onclick = () => {
  $("deleted").hidden = true;
  send("POST", "play/join", {});
};
$("alone").onclick = () => send("POST", "play/join", { alone: true });
$("cancel").onclick = $("ended").onclick = () => send("POST", "play/leave");
$("finish").onclick = () => confirm("Leave the scene, and go to the survey?") && send("POST", "play/leave");
$("skip").onclick = () => endGame("DELETE");
$("forget").onclick = async () => {
  if (!confirm("Delete all your games and ratings, for good?")) return;
  settle();
  try {
    await call("DELETE", "play/profile");
  } catch (error) {
    warn(error.message);
    if (error.cause !== "not-all-deleted") return;
  }
  becomeAnother();
  showProfile(await call("GET", "play/profile"));
};
$("survey").oninput = () => {
  keep("survey", { ...Object.fromEntries(new FormData($("survey"))), comment: $("comment").value });
};
$("survey").onsubmit = (event) => {
  event.preventDefault();
  const { age, ...traits } = Object.fromEntries(new FormData(event.target));
  const ratings = Object.fromEntries(Object.entries(traits).map(([trait, value]) => [trait, Number(value)]));
  endGame("PUT", { ratings, age, comment: $("comment").value });
};
document.onvisibilitychange = () => {
  if (step === "welcome") step = ""; // a partner may have rated this player meanwhile
  wake();
};

for (;;) {
  isStale = false;
  let delay;
  try {
    await show(await call("POST", "play/poll", { cursor: table.cursor, is_typing: table.isBusy }));
    if (!isStale && !unanswered) table.offer(true);
    delay = POLL_MS[step];
  } catch (error) {
    warn(error.message);
    delay = 2000;
  }
  const woken = new Promise((done) => (wake = done));
  if (!isStale) await Promise.race(delay ? [woken, pause(delay)] : [woken]);
}
