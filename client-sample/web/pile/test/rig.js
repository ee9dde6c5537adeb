// Installs the packed package in a new project, as a user does, and opens it in Chromium.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";

import { Inspector, launch } from "../../test/browser.js";
import { REPOSITORY } from "../../test/harness.js";

const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
const TARBALL = join(REPOSITORY, `build-pile/baize-pile-${version}.tgz`);

/** Gives the project's folder, that of the package in it, and a function that runs a program there. */
export function install(rig) {
  const cwd = rig.folder();
  const run = (program, ...words) => execFileSync(program, words, { cwd, encoding: "utf8" });
  writeFileSync(join(cwd, "package.json"), '{"type": "module"}');
  run("npm", "install", "--offline", "--ignore-scripts", "--no-audit", TARBALL);
  return { cwd, run, installed: join(cwd, "node_modules/baize-pile") };
}

export async function openTab(rig, url, browserArguments) {
  const browser = await launch(browserArguments);
  rig.defer(() => browser.close());
  return Inspector.open(rig, browser, url);
}

/** Opens a page whose `baize` is the installed package, ready for use. */
export async function openPackage(rig, browserArguments) {
  const script = readFileSync(join(install(rig).installed, "dist/index.js"));
  const site = createServer((request, response) => {
    const isScript = request.url === "/index.js";
    response.setHeader("Content-Type", isScript ? "text/javascript" : "text/html");
    response.end(isScript ? script : "");
  }).listen(0, "127.0.0.1");
  rig.defer(() => site.close());
  await once(site, "listening");
  const { page } = await openTab(rig, `http://127.0.0.1:${site.address().port}/`, browserArguments);
  await page.evaluate(async () => {
    window.baize = await import("/index.js");
    await window.baize.init();
  });
  return page;
}
