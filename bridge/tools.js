// Registers Go's tools with dsh.

import { readJson } from "./manifest.js";

/** @import { Bridge } from "./index.js" */
/** @import { Execution, Json, TextBlock, ToolDefinition } from "./dsh.js" */
/** @import { Tool } from "./manifest.js" */
/** @typedef {{text: string, data: unknown, view?: unknown}} Value what dsh keeps of a result */
/** @typedef {{content: TextBlock[], structuredContent?: unknown, isError?: boolean, _meta?: Record<string, unknown>}} McpResult */

/** @param {Bridge} bridge */
export function registerTools(bridge) {
  const { ctx, manifest } = bridge;
  for (const tool of manifest.tools) {
    if (!tool.replaces) ctx.tools.register(defineTool(bridge, tool));
  }
  if (manifest.prompt) {
    ctx.inject(["systemPrompt"], ({ systemPrompt }) => {
      systemPrompt.section({ name: "dsh-safe-workbench", order: 150, text: manifest.prompt });
    });
  }
}

/**
 * @param {Bridge} bridge
 * @param {Tool} tool
 * @returns {ToolDefinition<Value>}
 */
export function defineTool(bridge, tool) {
  const { input, output } = readJson(tool.schema);
  return {
    name: tool.name,
    description: tool.description,
    parameters: input,
    output: {
      schema: {
        type: "object",
        properties: { text: { type: "string" }, data: output, view: {} },
        required: ["text", "data"],
        additionalProperties: false,
      },
      render: (_args, { text }) => [{ type: "text", text }],
      presentationMeta: (_args, { view }) => view ?? null,
    },
    execute: (_args, exec) => callTool(bridge, exec),
    isConcurrencySafe: () => tool.effect === "read",
    presentCall: (args) => tool.card && fillCard(tool.card, Object(args)),
    presentResult: (_args, { meta }) => meta ?? undefined,
  };
}

/**
 * @param {Bridge} bridge
 * @param {Execution} exec
 * @param {object} [meta] more for Go to know about the call
 * @returns {Promise<Value>}
 */
export async function callTool({ plugin, sessions, errorCodes }, exec, meta) {
  const _meta = { session: sessions.describe(exec.agent?.session), callId: exec.callId, guarded: true, ...meta };
  /** @type {McpResult} */
  const result = await plugin.request(
    "tools/call",
    { name: exec.name, arguments: exec.arguments, _meta },
    { signal: exec.signal },
  );
  const text = result.content.map((block) => block.text).join("\n");
  if (result.isError) {
    const code = result._meta?.["dsh-safe-workbench/code"];
    if (code) errorCodes.set(exec, String(code));
    throw new Error(text);
  }
  const data = result.structuredContent;
  const view = result._meta?.["dsh-safe-workbench/view"] ?? null;
  // A read card shows the value's own lines, so they are sent only once.
  return { text, data, view: Object(view).card === "read" ? { ...Object(data), ...Object(view) } : view };
}

/**
 * Replaces each "$name" in a card with that argument.
 * @param {Json} card
 * @param {Record<string, unknown>} args as the model sent them, valid or not
 */
function fillCard(card, args) {
  return JSON.parse(JSON.stringify(card), (_key, value) =>
    typeof value === "string" ? value.replace(/\$(\w+)/g, (_match, name) => String(args[name] ?? "")) : value,
  );
}
