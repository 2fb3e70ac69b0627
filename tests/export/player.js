// Plays a project in its own runtime: `node player.js MAIN OTHER...`. Each line of input is the number
// of an option, or "restart"; each line of output is JSON: what was said since, and the options now.
const fs = require("node:fs");
const { basename } = require("node:path");
const readline = require("node:readline");
const { Worker, isMainThread, parentPort, workerData } = require("node:worker_threads");

function ink([source, ...others], paths) {
  const { Compiler, CompilerOptions } = require("inkjs/full");
  const complaints = [];
  const files = { ResolveInkFilename: (name) => name, LoadInkFileContents: (name) => included[name] };
  const included = Object.fromEntries(others.map((text, at) => [basename(paths[at + 1]), text]));
  const options = new CompilerOptions(null, [], false, (message) => complaints.push(message), files);
  let story;
  try {
    story = new Compiler(source, options).Compile();
  } finally {
    if (complaints.length) throw new Error(complaints.join("\n"));
  }
  return (choice) => {
    if (choice === null) story.ResetState();
    else story.ChooseChoiceIndex(choice);
    const lines = [];
    while (story.canContinue) lines.push(story.Continue().trim());
    return { lines: lines.filter(Boolean), options: story.currentChoices.map((each) => each.text) };
  };
}

// Yarn Spinner has these built in, and yarn-bound does not.
const functions = {
  floor: Math.floor,
  random_range: (low, high) => low + Math.floor(Math.random() * (high - low + 1)),
};

function yarn(sources) {
  const source = sources.join("\n");
  const YarnBound = require("yarn-bound");
  const parsed = new Map();
  let game, open;
  const whole = ({ text, markup }) => {
    const name = markup.find((each) => each.name === "character")?.properties.name;
    return (name ? `${name}: ${text}` : text).trim();
  };
  const start = () => {
    game = new YarnBound({ dialogue: source, functions });
    const { runner } = game;
    const parse = runner.getParserNodes.bind(runner);
    // It parses a node at each visit. This parses each once, whether or not play reaches it.
    if (!parsed.size) for (const title in runner.yarnNodes) parsed.set(title, parse(title));
    runner.getParserNodes = (title) => parsed.get(title);
  };
  return (choice) => {
    if (choice === null) start();
    else game.advance(open[choice].index);
    const lines = [];
    for (let result; (result = game.currentResult); game.advance()) {
      if (result instanceof YarnBound.OptionsResult) {
        open = result.options.map((each, index) => ({ ...each, index })).filter((x) => x.isAvailable);
        return { lines, options: open.map(({ text }) => text.trim()) };
      }
      if (result.text) lines.push(whole(result));
      if (result.isDialogueEnd) break;
    }
    return { lines, options: [] };
  };
}

if (isMainThread) {
  // yarn-bound recurses once for each statement, so it needs a deep stack.
  const limits = { workerData: process.argv.slice(2), resourceLimits: { stackSizeMb: 256 } };
  const worker = new Worker(__filename, limits);
  worker.on("message", (reply) => console.log(JSON.stringify(reply)));
  const input = readline.createInterface({ input: process.stdin });
  input.on("line", (line) => worker.postMessage(line === "restart" ? null : Number(line)));
  input.on("close", () => worker.terminate());
} else {
  const sources = workerData.map((path) => fs.readFileSync(path, "utf8"));
  const step = (workerData[0].endsWith(".ink") ? ink : yarn)(sources, workerData);
  parentPort.on("message", (choice) => parentPort.postMessage(step(choice)));
}
