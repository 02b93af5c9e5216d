const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
async function restart() {
  const settings = workspace.getConfiguration("xop");
  const previous = client;
  const next = new LanguageClient(
    "xop",
    { command: settings.get("path", "xop"), args: ["lsp", ...settings.get("arguments", [])] },
    { documentSelector: ["file", "untitled"].map((scheme) => ({ language: "xop", scheme })) },
  );
  client = next;
  if (previous?.needsStop()) await previous.stop();
  await next.start();
}

/** @param {import("vscode").ExtensionContext} context */
exports.activate = (context) => {
  context.subscriptions.push(
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("xop") && restart()),
  );
  return restart();
};

exports.deactivate = () => client?.stop();
