// Starts `etch lsp`, which does all the work.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const SETTING = "etch.command";

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
async function start() {
  await deactivate();
  const command = vscode.workspace.getConfiguration().get(SETTING, "etch");
  // The server keeps quiet about YAML that no game reads.
  const documentSelector = ["etch", "yaml"].map((language) => ({ scheme: "file", language }));
  client = new LanguageClient("etch", "Etch", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    const message = `Could not start "${command} lsp". Install Etch, or give its full path in the settings.`;
    if (await vscode.window.showErrorMessage(message, "Open Settings")) {
      await vscode.commands.executeCommand("workbench.action.openSettings", SETTING);
    }
  }
}

/**
 * @param {vscode.ExtensionContext} context
 * @returns {void}
 */
function activate(context) {
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(SETTING) && start()),
  );
  start();
}

/** @returns {Promise<void>} */
async function deactivate() {
  if (client?.isRunning()) {
    await client.dispose();
  }
}

module.exports = { activate, deactivate };
