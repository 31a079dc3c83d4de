// What the bridge needs of dsh, whose services change between versions. One that
// lacks a method is treated as absent, so that no feature is left half working.

import { report } from "./report.js";

/** @import { Context, Services } from "./dsh.js" */
/** @typedef {{methods: string[], off: string, web?: true}} Need off is what goes without it; web, that only `dsh web` has it */

const TESTED_WITH = "0.1.0-rc.8";
const PAGES = "the web pages";
const TRASH = "deleting and restoring sessions";

/** @type {Record<Exclude<keyof Services, "loader">, Need> & Record<string, Need>} */
const NEEDS = {
  tools: { methods: ["register", "get", "guard", "restrict"], off: "everything, change review and the push guard too" },
  dshHomePath: { methods: [], off: "following dsh's own home (DSH_HOME or ~/.dsh is used)" },
  systemPrompt: { methods: ["section", "assemble"], off: "the plugin's bash, and its advice to the model" },
  sandboxPolicy: { methods: ["resolve"], off: "the plugin's bash, and writing remote files" },
  sandbox: { methods: ["confine"], off: "the plugin's bash in sandboxed sessions" },
  approval: { methods: ["request"], off: "asking for wider rights in the plugin's bash" },
  shell: { methods: [], off: "dsh's shell limits in the plugin's bash" },
  shellEnv: { methods: ["collect"], off: "the plugin's bash" },
  jobs: { methods: ["list", "start", "onJobDone"], off: "background jobs in the plugin's bash and in change review" },
  commands: { methods: ["register"], off: "the /review command" },
  sessionTitle: { methods: ["get"], off: "session titles in notifications" },
  sessions: { methods: ["get", "list"], off: `tracing nested subagents to their session, and ${TRASH}` },
  agents: { methods: ["list"], off: TRASH },
  sessionPersistence: { methods: ["list", "locate"], off: `the Files tab of closed sessions, and ${TRASH}` },
  webServer: { methods: ["register", "registerUpgrade"], off: PAGES, web: true },
  connection: { methods: ["rpc.handle"], off: PAGES, web: true },
  workspaceRegistry: {
    methods: [
      "archiveSession",
      "resolveByPath",
      "enqueueOperation",
      "requireState",
      "setState",
      "host.rememberSessionPath",
    ],
    off: TRASH,
    web: true,
  },
};

/**
 * @param {Context} ctx
 * @param {string} name
 * @returns {string | undefined} the service, or the first of its methods, that dsh does not have
 */
function lacking(ctx, name) {
  const service = ctx.get(/** @type {keyof Services} */ (name));
  if (!service) return name;
  const find = (/** @type {string} */ path) => path.split(".").reduce((owner, key) => owner?.[key], Object(service));
  const method = NEEDS[name]?.methods.find((path) => typeof find(path) !== "function");
  return method && `${name}.${method}`;
}

/**
 * @param {Context} ctx
 * @returns {Context} ctx without the services that the bridge cannot use
 */
export function usableServices(ctx) {
  return {
    get tools() {
      return ctx.tools;
    },
    get: /** @type {Context["get"]} */ (
      (/** @type {keyof Services} */ name) => (lacking(ctx, name) ? undefined : ctx.get(name))
    ),
    inject: (names, use) =>
      ctx.inject(names, (scope) => (names.some((name) => lacking(scope, name)) ? undefined : use(scope))),
    on: (name, listener, options) => ctx.on(name, listener, options),
    effect: (start) => ctx.effect(start),
  };
}

/**
 * Says what is turned off, once dsh has loaded all that it will. dsh waits for
 * the plugin before that, so the plugin must not wait for this.
 * @param {Context} ctx
 */
export async function reportMissingServices(ctx) {
  await ctx.get("loader")?.await();
  if (!ctx.get("loader")) return; // dsh is already stopping
  const needs = Object.entries(NEEDS);
  const isWeb = needs.some(([name, { web }]) => web && lacking(ctx, name) !== name);
  for (const [name, { off, web }] of needs) {
    const missing = (isWeb || !web) && lacking(ctx, name);
    if (!missing) continue;
    report(`this dsh has no ${missing}, which turns off ${off}. Update the plugin, or use dsh ${TESTED_WITH}`);
  }
}
