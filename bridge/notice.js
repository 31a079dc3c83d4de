// How the bridge tells the model something between two of its steps.

import { randomUUID } from "node:crypto";

/**
 * @param {string} text for the model
 * @param {string} summary what the user sees of it
 * @returns {import("./dsh.js").Message}
 */
export function notice(text, summary) {
  return {
    id: randomUUID(),
    role: "user",
    content: [{ type: "text", text }],
    source: { kind: "plugin", plugin: "dsh-safe-workbench", form: "notice", summary },
  };
}
