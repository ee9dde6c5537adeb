import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { build } from "esbuild";

import { PATIENCE, REPOSITORY, scenario } from "./harness.js";

const PACKAGE = join(REPOSITORY, "client-sample/web");

scenario("the packed client runs the manual's program outside the checkout", async (rig) => {
  const cwd = rig.folder();
  const run = (program, ...words) =>
    execFileSync(program, words, { cwd, encoding: "utf8", stdio: "pipe", timeout: 2 * PATIENCE });
  writeFileSync(join(cwd, "package.json"), '{"type": "module"}');

  // Its declared dependencies are packed too, so that no registry is needed. Other tests are using
  // dist/, so it is not built again.
  const { dependencies } = JSON.parse(readFileSync(join(PACKAGE, "package.json"), "utf8"));
  const folders = Object.keys(dependencies).map((name) => join(PACKAGE, "node_modules", name));
  const archives = run("npm", "pack", "--ignore-scripts", PACKAGE, ...folders)
    .trim()
    .split("\n");
  run("npm", "install", "--offline", "--ignore-scripts", "--no-audit", ...archives);

  const server = await rig.server();
  const manual = readFileSync(join(REPOSITORY, "docs/web.md"), "utf8");
  const game = /```js\n(.*?)```/s.exec(manual)[1].replace("127.0.0.1:7341", server.httpAddress);
  writeFileSync(join(cwd, "game.js"), game);
  assert.equal(run(process.execPath, "game.js"), "chip 2 buries chip 1\ndraw chip 2 at 2, 2\n");

  writeFileSync(join(cwd, "game.ts"), game);
  const tsc = join(PACKAGE, "node_modules/typescript/bin/tsc");
  run(process.execPath, tsc, "--strict", "--noEmit", "--module", "nodenext", "game.ts");

  // A bundle for a browser would fail on anything of Node's.
  const settings = { absWorkingDir: cwd, bundle: true, format: "esm", write: false };
  const { metafile } = await build({ ...settings, entryPoints: ["game.js"], metafile: true });
  assert.ok(!Object.keys(metafile.inputs).some((path) => path.includes("/ws/")));
});
