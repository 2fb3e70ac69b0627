// Plays a packed story in a web game. offbook.d.ts has the types, and says what each call does.

export class OffbookError extends Error {
  name = "OffbookError";

  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export async function launch({ folder = new URL(".", import.meta.url), onProgress, ...start } = {}) {
  const home = new URL(String(folder).replace(/\/?$/, "/"), location.href);
  const story = new Story(new URL("engine/worker.js", home), onProgress);
  try {
    story.opening = await story.main.start(start);
  } catch (error) {
    story.close();
    throw error;
  }
  return story;
}

class Story {
  main = this.scene("main");
  #worker;
  // Replies come in the order of their calls. The first is the opening, which nobody asked for.
  #waiting = [{ resolve() {}, reject() {} }];
  #failure;

  constructor(address, onProgress) {
    this.#worker = new Worker(address, { type: "module", name: "Offbook" });
    this.#worker.onerror = ({ message }) => this.#stop("stopped", message || `Cannot load ${address}.`);
    this.#worker.onmessage = ({ data }) => {
      if ("progress" in data) return onProgress?.(data.progress);
      if ("stopped" in data) return this.#stop("stopped", data.stopped);
      const [reply, caller] = [JSON.parse(data.reply), this.#waiting.shift()];
      if (reply.error) caller?.reject(new OffbookError(reply.error.code, reply.error.message));
      else caller?.resolve(reply);
    };
  }

  scene(name) {
    return new Scene((message) => this.call({ ...message, scene: name }));
  }

  call(message) {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      this.#worker.postMessage(JSON.stringify(message) ?? "");
      this.#waiting.push({ resolve, reject });
    });
  }

  close() {
    this.#stop("closed", "The story has been closed.");
  }

  #stop(code, message) {
    this.#failure ??= new OffbookError(code, message);
    this.#worker.terminate();
    for (const caller of this.#waiting.splice(0)) caller.reject(this.#failure);
  }
}

class Scene {
  constructor(call) {
    this.call = call;
  }

  start = (start = {}) => this.call({ start });
  say = (say, options) => this.call({ say, ...options });
  choose = (choose, options) => this.call({ choose, ...options });
  to = (to) => this.call({ to });
  act = (act, options) => this.call({ act, ...options });
  go = (go) => this.call({ go });
  enter = (enter = "") => this.call({ enter });
  match = async (text, options) => (await this.call({ match: { text, options } })).match;
  wait = (wait) => this.call({ wait });
  look = () => this.call({ look: true });
  set = (variable, value, id) => this.call({ set: { variable, value, id } });
  get = async (variable, id) => (await this.call({ get: { variable, id } })).value;
  facts = async (facts) => (await this.call({ facts })).facts;
  claims = async () => (await this.call({ claims: true })).claims;
  send = (event, args, options) => this.call({ send: { event, args }, ...options });
  observe = (observe) => this.call({ observe });
  report = (report = {}) => this.call({ report });
  switch = (beat) => this.call({ switch: beat });
  locale = (locale) => this.call({ locale });
  save = async () => (await this.call({ save: true })).save;
  load = (load) => this.call({ load });
  close = () => this.call({ close: true });
}
