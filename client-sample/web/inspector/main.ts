// The inspector's start, and the dialog that takes a token.

import { Client, Code, describe } from "baize-client";

import { App } from "./app.js";
import { Dock } from "./dock.js";
import { byId, setText } from "./dom.js";

const dock = new Dock();
const dialog = byId("login", HTMLDialogElement);
const token = byId("token", HTMLInputElement);
const nodes = byId("nodes", HTMLInputElement);
let app: App | undefined;

// A browser can deny a page its storage, and the token then lasts until a reload.
function withStorage(use: (storage: Storage, input: HTMLInputElement) => void): void {
  try {
    for (const input of [token, nodes]) use(sessionStorage, input);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

function askForToken(reason: string): void {
  setText("login-reason", reason);
  if (!dialog.open) dialog.showModal();
}

// Nodes are never taken from the page's URL, or a link could send the token to a stranger.
function connect(): void {
  const others = nodes.value.split(/[\s,]+/).filter(Boolean);
  const urls = others.map((node) =>
    node.includes("://") ? node : `${location.protocol}//${node}`,
  );
  const offered = token.value.trim();
  const client = new Client([new URL("ws", location.href).href, ...urls], { token: offered });
  client.on("connection", (state, reason) => {
    if (state !== "closed") return;
    if (reason?.code === Code.BAD_TOKEN || reason?.code === Code.TOKEN_EXPIRED) {
      askForToken(offered ? describe(reason) : "This server needs a token.");
    }
  });
  app?.close();
  app = new App(client, dock);
}

document.addEventListener("submit", (event) => event.preventDefault());
byId("account").addEventListener("click", () => askForToken(""));
byId("login-cancel").addEventListener("click", () => dialog.close());
byId("login-form").addEventListener("submit", () => {
  try {
    connect();
    withStorage((storage, { id, value }) => storage.setItem(id, value));
    dialog.close();
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    askForToken(error.message);
  }
});

withStorage((storage, input) => (input.value = storage.getItem(input.id) ?? ""));
connect();
