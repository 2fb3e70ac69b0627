// An ink story that takes typed lines: `node play.js PROGRAM`, where PROGRAM is a packed story.
const { spawn } = require("node:child_process");
const { readFileSync } = require("node:fs");
const { createInterface } = require("node:readline");
const { Compiler } = require("inkjs/full");

const linesOf = (input) => createInterface({ input })[Symbol.asyncIterator]();
const offbook = spawn(process.argv[2], process.argv.slice(3), { stdio: ["pipe", "pipe", "inherit"] });
const [replies, typed] = [offbook.stdout, process.stdin].map(linesOf);

async function match(text, options) {
  offbook.stdin.write(JSON.stringify({ match: { text, options } }) + "\n");
  const reply = JSON.parse((await replies.next()).value);
  if (reply.error) console.error(reply.error.message);
  return reply.match ?? -1;
}

async function play(story) {
  await replies.next(); // the program's opening
  for (;;) {
    while (story.canContinue) process.stdout.write(story.Continue());
    const options = story.currentChoices.map((choice) => choice.text);
    const line = options.length ? await typed.next() : { done: true };
    if (line.done) return;
    const index = await match(line.value, options);
    if (index >= 0) story.ChooseChoiceIndex(index);
    else console.log(`You could say: ${options.join(" / ")}`);
  }
}

const source = readFileSync(`${__dirname}/toll.ink`, "utf8");
play(new Compiler(source).Compile()).then(() => {
  offbook.stdin.end();
  process.stdin.destroy();
});
