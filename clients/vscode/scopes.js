// For tests: `node scopes.js beats < FILE` prints each line's pieces with their scopes, as JSON.
const { readFileSync } = require("node:fs");
const oniguruma = require("vscode-oniguruma");
const { INITIAL, Registry } = require("vscode-textmate");

async function main(language) {
  await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const { grammars } = require("./package.json").contributes;
  const { scopeName, path } = grammars.find((each) => each.language === `offbook-${language}`);
  const registry = new Registry({ onigLib: oniguruma, loadGrammar: async () => require(`./${path}`) });
  const grammar = await registry.loadGrammar(scopeName);
  let state = INITIAL;
  const lines = readFileSync(0, "utf8").split("\n").map((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.map((each) => [line.slice(each.startIndex, each.endIndex), each.scopes.slice(1)]);
  });
  console.log(JSON.stringify(lines));
}

main(process.argv[2]);
