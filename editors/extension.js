// Starts `aplan lsp` for programs, basic protocols and SMV models.
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const server = { command: workspace.getConfiguration("aplan").get("path"), args: ["lsp"] };
  client = new LanguageClient("aplan", "aplan", server, {
    documentSelector: [{ language: "aplan" }, { language: "aplan-protocols" }, { scheme: "file", pattern: "**/*.smv" }],
    synchronize: { fileEvents: workspace.createFileSystemWatcher("**/*.apl") },
  });
  return client.start();
};

exports.deactivate = () => client?.stop();
