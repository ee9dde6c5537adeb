// Usage: node build.js MODULE
// Builds the package into dist/, around the baize_pile.wasm that CMake has made. scripts/package
// runs it. It uses the tools of the folder above.

import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

const module = resolve(process.argv[2]);
process.chdir(fileURLToPath(new URL(".", import.meta.url)));
rmSync("dist", { recursive: true, force: true });
execFileSync(process.execPath, ["../node_modules/typescript/bin/tsc"], { stdio: "inherit" });

// The module is part of the script, so that no bundler or web server has to be told of a second file.
const settings = {
  absWorkingDir: process.cwd(),
  alias: { "baize_pile.wasm": module },
  loader: { ".wasm": "binary", ".html": "copy" },
  bundle: true,
  target: "es2020",
  // This drops the comments that would give the module's path on the machine that built it.
  minifyWhitespace: true,
};
await build({ ...settings, entryPoints: ["src/index.ts"], outdir: "dist", format: "esm" });
// A plain script, unlike a module, runs in a page that is opened from a file.
await build({ ...settings, entryPoints: ["rain/rain.ts", "rain/index.html"], outdir: "dist/rain" });
