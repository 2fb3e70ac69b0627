import type { About, Call, Claim, Deed, Event, Message, Reply, Report, Start } from "./protocol.js";

export type * from "./protocol.js";

export type Atom = string | number;
export type Options = Pick<Call, "to" | "why">;
/** The reply to a start or a load. */
export type Opening = Reply & { about: About };

export interface Launch extends Start {
  /** Where the pack is served, on the page's own host. Give it if a bundler has moved this module. */
  folder?: string | URL;
  /** Called with the share that has been downloaded, from 0 to 1. */
  onProgress?: (share: number) => void;
}

/** Loads the story in a worker, and opens its first scene. Do this once, when the game starts. */
export function launch(options?: Launch): Promise<Story>;

/** A call that changed nothing. Play can go on, unless the code is `stopped` or `closed`. */
export class OffbookError extends Error {
  /** Stable, where the message is not. */
  readonly code: string;
}

export interface Story {
  /** The first scene. */
  readonly main: Scene;
  readonly opening: Opening;
  /** Another scene, under a name of your choice. Open it with `start` or `load`. */
  scene(name: string): Scene;
  /** Sends any message of the protocol. */
  call(message: Message): Promise<Reply>;
  /** Ends the worker, and frees its memory. */
  close(): void;
}

/** Calls are answered in the order in which they are made. A mistake rejects with an `OffbookError`. */
export interface Scene {
  /** Opens the scene anew. */
  start(start?: Start): Promise<Opening>;
  /** Says a line that the player typed. */
  say(text: string, options?: Options): Promise<Reply>;
  /** Takes an item of the menu. */
  choose(id: string, options?: Options): Promise<Reply>;
  /** Shows one character's menu, or with `""`, everyone's. */
  to(role: string): Promise<Reply>;
  act(deed: Deed, options?: Options): Promise<Reply>;
  go(place: string): Promise<Reply>;
  /** Turns to one of the script's scenes, or with no name, to its main line. */
  enter(scene?: string): Promise<Reply>;
  /** Gives the index of the option that a typed line means, or -1. */
  match(text: string, options: string[]): Promise<number>;
  /** Lets time pass. There is no other clock. */
  wait(seconds: number): Promise<Reply>;
  /** Gives the state of things, who is present, and the place. */
  look(): Promise<Reply>;
  /** Sets a variable of the story, or with `id`, of a thing or role. */
  set(variable: string, value: Atom | boolean, id?: string): Promise<Reply>;
  /** Gives such a variable, which is `""` if it is unset. */
  get(variable: string, id?: string): Promise<Atom>;
  /** Gives the arguments of every fact of this name. */
  facts(name: string): Promise<Atom[][]>;
  /** Gives who has told the player what, for a notebook. */
  claims(): Promise<Claim[]>;
  /** Sends an event that the script declares. */
  send(event: string, args?: Atom[], options?: Options): Promise<Reply>;
  /** Tells the characters what happened in the game. */
  observe(rows: Event[]): Promise<Reply>;
  /** Says how the pending act went. */
  report(report?: Report): Promise<Reply>;
  /** Picks the beat whose rules are active. */
  switch(beat: string): Promise<Reply>;
  /** Goes on in a translation, or with `""`, in the story's own words. */
  locale(name: string): Promise<Opening>;
  /** Gives the text to keep, for `load`. */
  save(): Promise<string>;
  load(save: string): Promise<Opening>;
  /** Forgets the scene. */
  close(): Promise<Reply>;
  /** Sends any call of the protocol to this scene. */
  call(call: Call): Promise<Reply>;
}
