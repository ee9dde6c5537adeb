// The inspector's start, and the dialog that takes a token.

import { Client, Code } from "baize-client";

import { App } from "./app.js";
import { Dock } from "./dock.js";
import { byId, confineDoubleClicks, setText } from "./dom.js";
import { explain, sentenceOf } from "./problems.js";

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

function store(): void {
  withStorage((storage, { id, value }) => storage.setItem(id, value));
}

// The field is left alone if the user has begun to type the next token.
function forgetToken(dead: string): void {
  if (token.value.trim() === dead) token.value = "";
  withStorage((storage) => storage.removeItem(token.id));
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
      forgetToken(offered);
      askForToken(offered ? sentenceOf(reason) : "This server needs a token.");
    }
  });
  app?.close();
  app = new App(client, dock);
}

confineDoubleClicks();
document.addEventListener("submit", (event) => event.preventDefault());
byId("account").addEventListener("click", () => askForToken(""));
byId("login-cancel").addEventListener("click", () => dialog.close());
byId("login-form").addEventListener("submit", () => {
  try {
    connect();
    store();
    dialog.close();
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    askForToken(explain(error));
  }
});

withStorage((storage, input) => (input.value = storage.getItem(input.id) ?? ""));
connect();
