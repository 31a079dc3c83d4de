// Lends our bash what only dsh has: the sandbox, the limits, the user and the job registry.

import { messageOf } from "../report.js";
import { startJob } from "./jobs.js";

/** @import { Producer } from "./jobs.js" */
/** @import { Agent, Context, Execution, ToolDefinition } from "./types.js" */
/** @typedef {ReturnType<typeof lendToCommand>} Harness */

const LIMITS = ["timeoutMs", "maxTimeoutMs", "maxOutputBytes", "maxSpillBytes", "graceMs"];

/**
 * @param {Context} ctx
 * @param {Execution} exec
 * @param {ToolDefinition} original the shell of dsh's that ours stands in for
 */
export function lendToCommand(ctx, exec, original) {
  const { agent, callId, name: toolName, signal } = exec;
  const { run_in_background, timeoutMs } = original.parameters.properties ?? {};
  return {
    /** @param {string} [mode] in place of the session's */
    describe: async (mode) => ({
      ...(await describeSurroundings(ctx, agent, mode)),
      managed: ctx.get("shellEnv")?.collect(exec),
      jobs: Boolean(run_in_background),
      // dsh tells the model, and nobody else, whether a command that times out goes on as a job.
      promotes: /background/.test(timeoutMs?.description ?? ""),
    }),
    /** @param {string} reason */
    askApproval: async (reason) =>
      (agent && (await ctx.get("approval")?.request({ agent, toolName, callId, reason, signal }))) ?? "unavailable",
    /** @type {(label: string, producer: Producer) => string} */
    startJob: (label, producer) => startJob(ctx, agent, label, producer),
  };
}

/**
 * @param {Context} ctx
 * @param {Agent | undefined} agent
 * @param {string} [mode] in place of the session's
 */
export async function describeSurroundings(ctx, agent, mode) {
  const policy = ctx.get("sandboxPolicy")?.resolve({ session: agent?.session });
  const sandbox = policy && (await confine(ctx, { ...policy, mode: mode ?? policy.mode }));
  const config = ctx.get("shell")?.config;
  const limits = LIMITS.map((name) => {
    const value = config?.[name];
    return [name, typeof value === "object" ? value.get() : value];
  });
  return { env: { ...process.env }, limits: Object.fromEntries(limits), sandbox };
}

/**
 * @param {Context} ctx
 * @param {{mode: string}} policy
 */
async function confine(ctx, policy) {
  const { mode } = policy;
  if (mode === "danger-full-access") return { mode };
  try {
    return { mode, ...((await ctx.get("sandbox")?.confine([], policy)) ?? { error: "dsh has loaded none" }) };
  } catch (error) {
    return { mode, error: messageOf(error) };
  }
}
