// Puts Go's guards around every tool call. Without a verdict, only passive calls run.

import { StoppedError } from "./connection.js";
import { messageOf, report } from "./report.js";

/** @import { Bridge } from "./index.js" */
/** @import { Execution, ToolResult } from "./dsh.js" */

// Far above the 30 s that a first call may wait for its baseline: only a hung process gets here.
const GUARD_TIMEOUT_MS = 120_000;
// Leave to skip guard/after, or part of it, lapses: during a longer call, a token may have been stored.
const SKIP_HOLDS_MS = 500;

const UNCHECKED_RESULT =
  "the call ran, but its output is withheld because dsh-safe-workbench could not check it for tokens. " +
  "Do not repeat the call; tell the user.";

/** @param {Bridge} bridge */
export function registerGuards(bridge) {
  const { ctx } = bridge;
  /** @type {WeakMap<Execution, string | undefined>} */
  const denials = new WeakMap();
  /** @type {Map<Execution, (() => Promise<string | undefined>) | undefined>} running calls; for a paused one, how it resumes */
  const running = new Map();

  ctx.on(
    "tools/pre-execute",
    async (exec, next) => {
      if (isPassive(bridge, exec)) return next();
      const { deny: reason } = await askVerdict(bridge, "guard/check", exec);
      denials.set(exec, reason);
      return reason ? { kind: "deny", reason } : next();
    },
    { prepend: true },
  );

  // Another listener can skip or overrule the one above, but not this.
  ctx.tools.guard((exec) => {
    if (denials.has(exec) || isPassive(bridge, exec)) return denials.get(exec);
    return noVerdict("another plugin skipped its check. Remove that plugin, or load it before dsh-safe-workbench");
  });

  ctx.on(
    "tools/execute",
    async (exec, next) => {
      const asked = performance.now();
      const verdict = askVerdict(bridge, "guard/before", exec, { checked: denials.has(exec), maySkip: true });
      // A passive call runs whatever the verdict, so it need not wait for it.
      const denial = isPassive(bridge, exec) ? undefined : (await verdict).deny;
      if (denial) return failure(denial);
      running.set(exec, undefined);
      const outcome = await next().catch((error) => failure(messageOf(error)));
      await running.get(exec)?.(); // a cancelled call ends without waiting for its approval
      running.delete(exec);
      const result = withErrorCode(outcome, bridge.errorCodes.get(exec));
      const leave = await verdict;
      const holds = performance.now() - asked < SKIP_HOLDS_MS;
      return holds && leave.skipAfter ? result : finish(bridge, exec, result, holds && leave.skipValue);
    },
    { prepend: true },
  );

  // A tool may ask for approval once it has started, as for wider sandbox
  // rights. What the user edits while they think is not the call's doing.
  ctx.on(
    "approval/request",
    async ({ agent, callId = "" }, next) => {
      const waiting = [...running.keys()].filter(
        (exec) => exec.agent === agent && `${callId}:`.startsWith(`${exec.callId}:`) && !isPassive(bridge, exec),
      );
      for (const exec of waiting.toReversed()) {
        if (!running.has(exec)) continue;
        const ended = ask(bridge, "guard/after", exec, { result: { isError: true } }).catch(report);
        running.set(exec, resumer(bridge, exec, ended));
        await ended;
      }
      const outcome = await next();
      let denial;
      for (const exec of waiting) denial = (await running.get(exec)?.()) ?? denial;
      if (denial) report(denial);
      return denial ? "unavailable" : outcome;
    },
    { prepend: true },
  );
}

/**
 * @param {Bridge} bridge
 * @param {Execution} exec
 * @param {Promise<unknown>} ended settles when the call's guards have been ended for a pause
 * @returns {() => Promise<string | undefined>} begins them again, once, and gives any denial
 */
function resumer(bridge, exec, ended) {
  /** @type {Promise<string | undefined> | undefined} */
  let resumed;
  return () => {
    resumed ??= ended
      .then(() => ask(bridge, "guard/before", exec, { checked: true }))
      .then(
        (verdict) => Object(verdict).deny,
        (error) => noVerdict(messageOf(error)),
      );
    return resumed;
  };
}

/**
 * @param {Bridge} bridge
 * @param {Execution} exec
 */
function isPassive({ manifest }, exec) {
  return manifest.passiveCalls.some(
    ({ tool, argument, equals }) => tool === exec.name && (!argument || Object(exec.arguments)[argument] === equals),
  );
}

/**
 * @template Reply
 * @param {Bridge} bridge
 * @param {string} method
 * @param {Execution} exec
 * @param {object} more
 * @param {AbortSignal} [cancelled]
 * @returns {Promise<Reply>}
 */
async function ask({ ctx, plugin, sessions }, method, exec, more, cancelled) {
  const parameters = Object.keys(ctx.tools.get(exec.name, exec.agent)?.parameters.properties ?? {});
  const call = { id: exec.callId, tool: exec.name, arguments: exec.arguments, parameters };
  const params = { session: sessions.describe(exec.agent?.session), call, ...more };
  /** @type {() => Promise<Reply>} */
  const send = () => plugin.request(method, params, { signal: cancelled, timeoutMs: GUARD_TIMEOUT_MS });
  // Unlike a tool, a guard is safe to ask again: if the process died, its successor answers.
  return send().catch((error) => (error instanceof StoppedError ? send() : Promise.reject(error)));
}

/**
 * @param {Bridge} bridge
 * @param {string} method
 * @param {Execution} exec
 * @param {object} more
 * @returns {Promise<{deny?: string, skipAfter?: boolean, skipValue?: boolean}>}
 */
async function askVerdict(bridge, method, exec, more = {}) {
  try {
    return await ask(bridge, method, exec, more, exec.signal);
  } catch (error) {
    return isPassive(bridge, exec) ? {} : { deny: noVerdict(messageOf(error)) };
  }
}

/**
 * @param {Bridge} bridge
 * @param {Execution} exec
 * @param {ToolResult} result
 * @param {boolean} [skipValue]
 * @returns {Promise<ToolResult>}
 */
async function finish(bridge, exec, result, skipValue) {
  const { isError, content, value, meta, error } = result;
  const sent = skipValue ? { isError, content } : { isError, content, value, meta, error };
  /** @type {{result?: ToolResult} | undefined} */
  const reply = await ask(bridge, "guard/after", exec, { result: sent }).catch((problem) => {
    if (isPassive(bridge, exec)) return problem?.data;
    // When dsh exits, the process records its open calls by itself.
    if (!bridge.plugin.stopping) report(`call ${exec.callId} may be missing from review: ${messageOf(problem)}`);
    return problem?.data; // present when the guards ran, and one of them failed
  });
  if (!reply && (!isPassive(bridge, exec) || namesTokenFile(bridge, exec, result))) return failure(UNCHECKED_RESULT);
  return reply?.result ? { ...result, ...reply.result } : result;
}

/**
 * Nothing can be masked without Go, so a read that names this file, or finds it, is withheld.
 * @param {Bridge} bridge
 * @param {Execution} exec
 * @param {ToolResult} result
 */
function namesTokenFile({ manifest }, exec, { content }) {
  return JSON.stringify([exec.arguments, content]).includes(manifest.tokenFile);
}

/** @param {string} cause */
function noVerdict(cause) {
  return `dsh-safe-workbench cannot guard this call, so it was not run: ${cause}. Reading still works; tell the user.`;
}

/**
 * @param {string} message
 * @returns {ToolResult}
 */
function failure(message) {
  return { isError: true, error: { message }, content: [{ type: "text", text: `Error: ${message}` }] };
}

/**
 * @param {ToolResult} result
 * @param {string | undefined} code
 * @returns {ToolResult}
 */
function withErrorCode(result, code) {
  if (!code || !result.error || result.error.info) return result;
  return { ...result, error: { ...result.error, info: { name: "HarnessError", code } } };
}
