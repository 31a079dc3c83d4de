// Serves the page's built code. dsh checks nothing on this route, so it holds nothing else.

import { readFile } from "node:fs/promises";
import { packagePath } from "./manifest.js";

/**
 * @param {import("node:http").IncomingMessage} request
 * @param {import("node:http").ServerResponse} response
 */
export async function serveAssets(request, response) {
  const name = /^\/dsh-safe-workbench-assets\/([\w-]+\.js)$/.exec(request.url ?? "")?.[1];
  const code = name && (await readFile(packagePath(`web/dist/assets/${name}`)).catch(() => undefined));
  if (!code) return void response.writeHead(404).end();
  // A name holds the hash of its content.
  response.writeHead(200, { "content-type": "text/javascript", "cache-control": "max-age=31536000, immutable" });
  response.end(code);
}
