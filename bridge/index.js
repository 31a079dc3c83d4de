// The dsh host module. It starts the Go process and relays to it; Go decides.

import { relayEvents } from "./events.js";
import { findExecutable } from "./executable.js";
import { relayGit } from "./git.js";
import { registerGuards } from "./guards.js";
import { readJson } from "./manifest.js";
import { Plugin } from "./plugin.js";
import { attempt } from "./report.js";
import { relayReview } from "./review.js";
import { reportMissingServices, usableServices } from "./services.js";
import { Sessions } from "./sessions.js";
import { offerShell } from "./shell.js";
import { registerTools } from "./tools.js";
import { servePages } from "./web.js";

/** @import { Context } from "./dsh.js" */

/**
 * @typedef {object} Bridge what the parts of the bridge share
 * @property {Context} ctx
 * @property {import("./manifest.js").Manifest} manifest
 * @property {Plugin} plugin
 * @property {Sessions} sessions
 * @property {WeakMap<import("./dsh.js").Execution, string>} errorCodes of our tools' failures
 */

export const name = "dsh-safe-workbench";

/**
 * Neither throws nor declares `inject`: an error or an absent service would stop dsh from booting.
 * @param {Context} ctx
 */
export function apply(ctx) {
  usableServices(ctx).inject(["tools"], (scope) => attempt(() => start(usableServices(scope))));
  reportMissingServices(ctx).catch(() => {}); // it fails only when dsh's boot has, which dsh reports
}

/** @param {Context} ctx */
async function start(ctx) {
  /** @type {import("./manifest.js").Manifest} */
  const manifest = readJson("plugin.json");
  // dsh may itself have been started from an agent's shell; its plugin still acts for the user.
  const home = ctx.get("dshHomePath")?.() ?? process.env.DSH_HOME;
  const env = { ...process.env, DSH_HOME: home, DSH_SESSION_ID: undefined };
  const plugin = new Plugin(findExecutable(), manifest.arguments, env);
  ctx.effect(() => () => plugin.stop());

  const bridge = { ctx, manifest, plugin, sessions: new Sessions(ctx), errorCodes: new WeakMap() };
  const parts = [registerGuards, registerTools, relayEvents, relayReview, relayGit, offerConfinedShell, servePages];
  // All in one tick, so that no call can come before its guards.
  for (const part of parts) void attempt(() => part(bridge));
  await plugin.start();
}

/**
 * Without these services our bash would escape the sandbox, or not be known as an agent's shell.
 * @param {Bridge} bridge
 */
function offerConfinedShell(bridge) {
  bridge.ctx.inject(["tools", "sandboxPolicy", "shellEnv", "systemPrompt"], (scope) =>
    attempt(() => offerShell({ ...bridge, ctx: usableServices(scope) })),
  );
}
