// Gives each agent the one shell that Go chooses, anew before every request.

import { notice } from "./notice.js";
import { attempt, report } from "./report.js";
import { describeHost, runCommand } from "./shell-command.js";
import { defineTool } from "./tools.js";

/** @import { Bridge } from "./index.js" */
/** @import { Agent, Disposer, ToolDefinition } from "./dsh.js" */
/** @import { ScopedTools } from "./shell-types.js" */
/** @typedef {{tool: string, ours: boolean, prompt?: string, notice?: string, needsHarness?: boolean}} Offer */

// Above the time that Go allows bash to start in.
const OFFER_TIMEOUT_MS = 25_000;
// Where dsh puts the prompt text of its own shells.
const PROMPT_ORDER = 105;

/** @param {Bridge} bridge */
export function offerShell(bridge) {
  const { ctx } = bridge;
  /** @type {Map<Agent, AgentShell>} */
  const shells = new Map();

  // The last moment before a request at which a plugin may wait. dsh has listed
  // the tools by then, so after a change it is asked to list them again.
  ctx.on(
    "system-prompt/assemble",
    async (_assembly, context, next) => {
      const { agent, signal } = context;
      if (!agent) return next();
      const shell = shells.get(agent) ?? new AgentShell(bridge, agent);
      shells.set(agent, shell);
      const changed = await shell.update(signal).catch((error) => void (signal?.aborted || report(error)));
      return (changed && ctx.get("systemPrompt")?.assemble(context)) || next();
    },
    { prepend: true },
  );
  ctx.on("agent/pre-step", async ({ agent }, next) => {
    const decision = await next();
    const message = decision.kind === "enter" && shells.get(agent)?.takeNotice();
    return message ? { ...decision, messages: [...decision.messages, message] } : decision;
  });
  ctx.on("agent/disposed", ({ agent }) => void shells.delete(agent));
  ctx.effect(() => () => {
    for (const shell of shells.values()) shell.restore();
  });
}

class AgentShell {
  #bridge;
  #agent;
  #tool;
  /** @type {ToolDefinition[]} the harness's shells, as they are without us */
  #own = [];
  /** @type {Disposer[]} */
  #undo = [];
  /** @type {Offer | undefined} */
  #offer;
  #lastNotice = "";

  /**
   * @param {Bridge} bridge
   * @param {Agent} agent
   */
  constructor(bridge, agent) {
    this.#bridge = bridge;
    this.#agent = agent;
    this.#tool = bridge.manifest.tools.find(({ name }) => name === "bash");
  }

  /**
   * @param {AbortSignal} [signal]
   * @returns {Promise<boolean>} whether the agent's tools have changed
   */
  async update(signal) {
    const wasAltered = this.#undo.length > 0;
    if (!wasAltered) {
      this.#own = (this.#tool?.replaces ?? []).flatMap((name) => this.#bridge.ctx.tools.get(name, this.#agent) ?? []);
    }
    const [before, offer] = [this.#offer, await this.#ask(signal)];
    this.#offer = offer;
    if (offer.tool === before?.tool && offer.ours === before.ours) return false;
    this.restore();
    this.#apply(offer);
    return wasAltered || this.#undo.length > 0;
  }

  restore() {
    for (const undo of this.#undo.splice(0)) void attempt(undo);
  }

  /** @returns {import("./dsh.js").Message | undefined} Go's notice, the first time that it is given */
  takeNotice() {
    const text = this.#offer?.notice ?? "";
    if (text === this.#lastNotice || this.#agent.session.header.origin === "subagent") return undefined;
    this.#lastNotice = text;
    if (!text) return undefined;
    report(text);
    return notice(text, text);
  }

  /**
   * @param {AbortSignal} [signal]
   * @param {object} [host]
   * @returns {Promise<Offer>}
   */
  async #ask(signal, host) {
    const { ctx, plugin, sessions } = this.#bridge;
    const params = { session: sessions.describe(this.#agent.session), own: this.#own.map(({ name }) => name), host };
    /** @type {Offer} */
    const offer = await plugin.request("shell/offer", params, { signal, timeoutMs: OFFER_TIMEOUT_MS });
    return offer.needsHarness && !host ? this.#ask(signal, describeHost(ctx, this.#agent)) : offer;
  }

  /** @param {Offer} offer */
  #apply({ tool, ours, prompt = "" }) {
    const { ctx } = this.#agent;
    /** @type {(name: string, text: string) => void} */
    const setPrompt = (name, text) => {
      const undo = ctx.get("systemPrompt")?.section({ name: `tool:${name}`, order: PROMPT_ORDER, text });
      if (undo) this.#undo.push(undo);
    };
    if (ours && this.#tool) {
      this.#undo.push(ctx.tools.register(this.#define(this.#tool)));
      setPrompt(tool, prompt);
    }
    for (const { name } of this.#own.filter(({ name }) => name !== tool)) {
      this.#undo.push(/** @type {ScopedTools} */ (ctx.tools).restrict({ deny: [name] }));
      setPrompt(name, "");
    }
  }

  /**
   * @param {import("./manifest.js").Tool} tool
   * @returns {ToolDefinition<import("./tools.js").Value>}
   */
  #define(tool) {
    // The harness draws its cards from the arguments and the text, and ours are the same.
    const [{ presentCall, presentResult, parameters }] = this.#own;
    const jobs = "run_in_background" in (parameters.properties ?? {});
    return {
      ...defineTool(this.#bridge, tool),
      execute: (_args, exec) => runCommand(this.#bridge, exec, jobs),
      presentCall,
      presentResult,
    };
  }
}
