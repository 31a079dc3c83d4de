// dsh's part of deleting and restoring a session. The page names sessions; where
// their logs are, and which are open, is always dsh's word.

import { dirname } from "node:path";
import { attempt, messageOf } from "./report.js";

/** @import { Bridge } from "./index.js" */
/** @import { Services } from "./dsh.js" */
/** @typedef {{id: string, fate: string, detail?: string, workspace?: string}} Outcome */

const SWEEP_MS = 6 * 60 * 60 * 1000;

/**
 * Starts the sweeps of the trash, and returns the page's endpoints.
 * @param {Bridge} bridge
 */
export function sessionEndpoints(bridge) {
  const { ctx, plugin } = bridge;
  const announce = () => plugin.request("sessions/changed", {});
  const sweep = () => attempt(() => plugin.request("sessions/sweep", uses(bridge)).finally(announce));
  const started = new Promise((resolve) => plugin.onStart(resolve));
  // The registry reads every log as it starts, and none may move under it.
  ctx.inject(["workspaceRegistry"], (web) => {
    void started.then(sweep);
    web.effect(() => {
      const timer = setInterval(sweep, SWEEP_MS).unref();
      return () => clearInterval(timer);
    });
  });
  /** @type {[string, (params: unknown) => Promise<unknown>][]} */
  const endpoints = [
    ["sessions/delete", (targets) => deleteSessions(bridge, targets).finally(announce)],
    ["sessions/restore", (targets) => restore(bridge, targets).finally(announce)],
  ];
  return new Map(endpoints);
}

/**
 * @template {keyof Services} Name
 * @param {Bridge} bridge
 * @param {Name} name
 */
function need({ ctx }, name) {
  const service = ctx.get(name);
  if (!service) throw new Error(`this dsh profile has no ${name}, so its sessions cannot be managed`);
  return service;
}

/** @param {Bridge} bridge */
function uses(bridge) {
  const agents = need(bridge, "agents").list();
  const sessions = need(bridge, "sessions").list();
  return {
    open: sessions.map(({ header }) => header.id),
    running: agents.filter(({ status }) => status !== "idle").map(({ session }) => session.header.id),
  };
}

/** @param {Bridge} bridge */
async function listLogs(bridge) {
  const persistence = need(bridge, "sessionPersistence");
  const live = need(bridge, "sessions").list();
  return [...(await persistence.list()), ...live.map(({ header }) => header)].flatMap((header) => {
    const location = persistence.locate(header);
    if (location?.kind !== "jsonl") return [];
    const parent = header.origin === "subagent" ? header.parentSession : undefined;
    return [{ id: header.id, parent, workspace: header.cwd, dir: dirname(location.path) }];
  });
}

/**
 * @param {Bridge} bridge
 * @param {unknown} targets
 */
async function deleteSessions(bridge, targets) {
  const registry = need(bridge, "workspaceRegistry");
  const logs = await listLogs(bridge);
  /** @type {Outcome[]} */
  const outcomes = await bridge.plugin.request("sessions/delete", { host: { logs, ...uses(bridge) }, targets });
  for (const outcome of outcomes.filter(({ fate }) => fate === "postponed")) {
    // A session that stayed in view must not vanish at the next start.
    await registry.archiveSession(outcome.id).catch((error) => {
      Object.assign(outcome, { fate: "failed", detail: messageOf(error) });
      return bridge.plugin.request("sessions/restore", { targets: [outcome] });
    });
  }
  return outcomes;
}

/**
 * dsh offers no way back from its archive, and none into a workspace but to save
 * it again for each session. So this uses the registry's private methods.
 * @param {Bridge} bridge
 * @param {unknown} targets
 */
async function restore(bridge, targets) {
  const registry = need(bridge, "workspaceRegistry");
  /** @type {Outcome[]} */
  const outcomes = await bridge.plugin.request("sessions/restore", { targets });
  const restored = outcomes.filter(({ fate }) => fate === "restored");
  await registry.enqueueOperation(() => {
    const [state, back] = [registry.requireState(), new Set(restored.map(({ id }) => id))];
    return registry.setState({ ...state, archivedSessionIds: state.archivedSessionIds.filter((id) => !back.has(id)) });
  });
  // dsh drops a missing session from its workspace. If the folder is gone too, it is listed as ungrouped.
  for (const cwd of new Set(restored.map(({ workspace }) => workspace))) {
    const workspace = cwd && (await registry.resolveByPath(cwd).catch(() => undefined));
    if (!workspace) continue;
    const ids = restored.filter((outcome) => outcome.workspace === cwd).map(({ id }) => id);
    for (const id of ids) workspace.host.rememberSessionPath(id, workspace.path);
    await workspace.mutate((record) => ({ ...record, sessionIds: [...new Set([...record.sessionIds, ...ids])] }));
  }
  return outcomes;
}
