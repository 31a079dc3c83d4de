// Tells the model what the user rejected, and gives dsh the /review command.

import { notice } from "./notice.js";
import { messageOf } from "./report.js";

/** @import { Bridge } from "./index.js" */

const NOTICE_TIMEOUT_MS = 5000;

/** @param {Bridge} bridge */
export function relayReview({ ctx, plugin, sessions }) {
  // Asked at each step, as the reject may have come from a terminal, or before a restart.
  ctx.on("agent/pre-step", async ({ agent }, next) => {
    const step = await next();
    if (step.kind !== "enter") return step;
    const params = { session: agent.session.header.id };
    /** @type {string} */
    const text = await plugin.request("host/notice", params, { timeoutMs: NOTICE_TIMEOUT_MS }).catch(() => "");
    return text ? { ...step, messages: [notice(text, "Change review"), ...step.messages] } : step;
  });

  ctx.inject(["commands"], ({ commands }) => {
    commands.register({
      name: "review",
      description: "List, show, accept, reject or undo this session's file changes",
      input: { hint: "[list | diff | accept | reject | undo | log] [PATH… | --all]" },
      handler: async ({ agent, rawInput, signal }) => {
        try {
          const params = { session: sessions.describe(agent.session), input: rawInput };
          return await plugin.request("review/command", params, { signal });
        } catch (error) {
          return { kind: "error", text: messageOf(error) };
        }
      },
    });
  });
}
