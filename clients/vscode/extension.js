// Starts `offbook lsp`, and shows it a story's files.
const { existsSync } = require("node:fs");
const { join } = require("node:path");
const { commands, window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const FILES = [
  "**/*.{beats,rules,transcript}",
  "**/lore/*.md",
  "**/locales/*.{po,csv,tsv}",
  "**/{offbook.toml,quests.toml,world.toml,examples.csv,lines.lock}",
];
const IN_VENV = process.platform === "win32" ? ".venv/Scripts/offbook.exe" : ".venv/bin/offbook";

let client;

function program() {
  const own = (workspace.workspaceFolders ?? []).map((folder) => join(folder.uri.fsPath, IN_VENV));
  return workspace.getConfiguration("offbook").get("path") || own.find(existsSync) || "offbook";
}

async function start(outputChannel) {
  await deactivate();
  // The folder may choose the program that is run.
  if (!workspace.isTrusted) return;
  const command = program();
  const documentSelector = FILES.map((pattern) => ({ scheme: "file", pattern }));
  client = new LanguageClient("offbook", "Offbook", { command, args: ["lsp"] }, { documentSelector, outputChannel });
  try {
    await client.start();
  } catch {
    const advice = `"${command} lsp" did not start. Install Offbook with its lsp extra, or say where it is.`;
    if (await window.showErrorMessage(advice, "Open the setting")) {
      commands.executeCommand("workbench.action.openSettings", "offbook.path");
    }
  }
}

function activate(context) {
  const log = window.createOutputChannel("Offbook", { log: true });
  const restart = () => void start(log);
  context.subscriptions.push(
    log,
    commands.registerCommand("offbook.restart", restart),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("offbook.path") && restart()),
  );
  restart();
}

async function deactivate() {
  if (client?.isRunning()) await client.stop();
}

module.exports = { activate, deactivate };
