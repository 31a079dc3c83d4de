// The module that dsh loads. It starts the Go process and relays to it; Go decides.
// Only the files in dsh/ know dsh's interfaces.

import { attach } from "./dsh/host.js";
import { relayEvents } from "./events.js";
import { findExecutable } from "./executable.js";
import { relayGit } from "./git.js";
import { registerGuards } from "./guards.js";
import { readJson } from "./manifest.js";
import { Plugin } from "./plugin.js";
import { attempt, NAME } from "./report.js";
import { relayReview } from "./review.js";
import { offerShell } from "./shell.js";
import { registerTools } from "./tools.js";
import { servePages } from "./web.js";

/**
 * @typedef {object} Bridge what the parts of the bridge share
 * @property {import("./dsh/host.js").Host} host
 * @property {import("./manifest.js").Manifest} manifest
 * @property {Plugin} plugin
 */

export const name = NAME;

/**
 * Neither throws nor declares `inject`: an error or an absent service would stop dsh from booting.
 * @param {Parameters<typeof attach>[0]} ctx
 */
export function apply(ctx) {
  void attempt(() => attach(ctx, start));
}

/** @param {Bridge["host"]} host */
async function start(host) {
  /** @type {Bridge["manifest"]} */
  const manifest = readJson("plugin.json");
  const plugin = new Plugin(findExecutable(), manifest.arguments, host.environment);
  host.onStop(() => plugin.stop());

  const parts = [registerGuards, registerTools, relayEvents, relayReview, relayGit, offerShell, servePages];
  // All in one tick, so that no call can come before its guards.
  for (const part of parts) void attempt(() => part({ host, manifest, plugin }));
  await plugin.start();
}
