// Builds web/ into web/dist. dsh serves and loads client.js alone, so that is
// only a loader: the code is ES modules in assets/, split at every import().

import { readFile, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename, resolve } from "node:path";

const packages = resolve(".dev/js/node_modules");
/** @type {typeof import("esbuild")} */
const esbuild = createRequire(`${packages}/`)("esbuild");

/** @type {import("esbuild").Plugin} takes React from the page */
const provided = {
  name: "provided",
  setup(build) {
    build.onResolve({ filter: /^(react|react-dom)(\/|$)/ }, ({ path }) => ({ path, namespace: "dsh" }));
    build.onLoad({ filter: /./, namespace: "dsh" }, ({ path }) => ({
      contents: `module.exports = globalThis.dshSafeWorkbenchRequire(${JSON.stringify(path)})`,
    }));
  },
};

/** @type {import("esbuild").Plugin} makes a style sheet load with the code that imports it */
const styles = {
  name: "styles",
  setup(build) {
    build.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { code } = await esbuild.transform(await readFile(path), { loader: "css", minify: true });
      return {
        contents: `import { addStyle } from "./host/styles"; addStyle(${JSON.stringify(code)})`,
        resolveDir: resolve("web"),
      };
    });
  },
};

/** @type {import("esbuild").BuildOptions} */
const common = { bundle: true, minify: true, target: "es2022", charset: "utf8", tsconfigRaw: {}, logLevel: "warning" };

await rm("web/dist", { recursive: true, force: true });
export const { metafile } = await esbuild.build({
  ...common,
  entryPoints: ["web/main.ts"],
  outdir: "web/dist/assets",
  entryNames: "[name]-[hash]",
  chunkNames: "chunk-[hash]",
  format: "esm",
  splitting: true,
  jsx: "automatic",
  metafile: true,
  nodePaths: [packages],
  plugins: [provided, styles],
});
const [main] = Object.entries(metafile.outputs).find(([, output]) => output.entryPoint === "web/main.ts") ?? [""];
await esbuild.build({
  ...common,
  entryPoints: ["web/dsh/client.ts"],
  outfile: "web/dist/client.js",
  define: { MAIN_PATH: JSON.stringify(`dsh-safe-workbench-assets/${basename(main)}`) },
});
