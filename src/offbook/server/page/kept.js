// What a player has typed or sent in this game, kept in the browser so that a reload loses nothing.

const NAME = "offbookGame";
let spare = {}; // if storage is blocked, or full

function read() {
  try {
    return spare.game ? spare : (JSON.parse(localStorage.getItem(NAME)) ?? {});
  } catch {
    return spare;
  }
}

function write(kept) {
  try {
    if (kept.game) localStorage.setItem(NAME, JSON.stringify(kept));
    else localStorage.removeItem(NAME);
    spare = {};
  } catch {
    spare = kept;
  }
}

/** Drops all that belongs to any other game. With "", there is none. */
export function enter(game) {
  if ((read().game ?? "") !== game) write({ game });
}

export const recall = (name) => read()[name];

/** With no value, it is dropped. */
export function keep(name, value) {
  write({ ...read(), [name]: value });
}
