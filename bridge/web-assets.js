// Serves the page's built code. Anyone may fetch from this route, so it holds nothing else.

import { readFile } from "node:fs/promises";
import { packagePath } from "./manifest.js";

/**
 * @param {string} name
 * @param {import("node:http").ServerResponse} response
 */
export async function serveAsset(name, response) {
  const code = /^[\w-]+\.js$/.test(name) && (await readFile(packagePath(`web/dist/assets/${name}`)).catch(() => false));
  if (!code) return void response.writeHead(404).end();
  // A name holds the hash of its content.
  response.writeHead(200, { "content-type": "text/javascript", "cache-control": "max-age=31536000, immutable" });
  response.end(code);
}
