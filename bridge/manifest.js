// plugin.json and schemas/, as generated from the Go types.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} description
 * @property {"read" | "write" | "execute"} effect
 * @property {string} schema the path of its input and output schemas
 * @property {import("./protocol.js").Json} [card]
 * @property {string[]} [replaces]
 *
 * @typedef {object} Manifest
 * @property {string} executable
 * @property {string[]} arguments
 * @property {Tool[]} tools
 * @property {{tool: string, argument?: string, equals?: string}[]} passiveCalls
 * @property {string} tokenFile
 */

/** @param {string} path from the root of the package */
export function packagePath(path) {
  return fileURLToPath(new URL(`../${path}`, import.meta.url));
}

/** @param {string} path from the root of the package */
export function readJson(path) {
  return JSON.parse(readFileSync(packagePath(path), "utf8"));
}
