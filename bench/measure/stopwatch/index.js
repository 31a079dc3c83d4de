// A dsh plugin that times the calls which bench/measure sends it, one JSON line each.

import { connect } from "node:net";
import { createInterface } from "node:readline";

export const name = "stopwatch";
export const inject = ["tools", "commands"];

export function apply(ctx) {
  async function run({ tool, args, slash }, callId, agent) {
    const { signal } = new AbortController();
    if (slash) {
      const { result } = await ctx.commands.execute(agent, slash, [], signal);
      return { text: result.text, failed: result.kind !== "success" };
    }
    const { content, isError } = await ctx.tools.execute({ callId, name: tool, arguments: args, agent, signal });
    return { text: content.map((block) => block.text).join("\n"), failed: isError };
  }

  async function serve(agent) {
    const socket = connect(process.env.STOPWATCH_SOCKET);
    let calls = 0;
    for await (const line of createInterface({ input: socket })) {
      const request = JSON.parse(line);
      const start = process.hrtime.bigint();
      const reply = await run(request, `timed-${++calls}`, agent).catch((error) => ({
        text: String(error),
        failed: true,
      }));
      socket.write(`${JSON.stringify({ ...reply, took: Number(process.hrtime.bigint() - start) })}\n`);
    }
  }

  ctx.on("agent/created", ({ agent }) => void serve(agent));
}
