// Gives dsh's shells the environment in which git uses Go's helpers. Both the
// one-shot and the persistent shells inherit process.env.

const TIMEOUT_MS = 60_000;

/** @param {import("./index.js").Bridge} bridge */
export function relayGit({ host, plugin }) {
  /** @type {Map<string, string | undefined>} */
  const replaced = new Map();

  // The variables stay while the process is down: the helpers then decide by themselves.
  plugin.onStart(async (connection) => {
    const reply = await connection.request("forge/environment", {}, { timeoutMs: TIMEOUT_MS });
    for (const [name, value] of Object.entries(/** @type {Record<string, string>} */ (reply))) {
      if (!replaced.has(name)) replaced.set(name, process.env[name]);
      process.env[name] = value;
    }
  });

  host.onStop(() => {
    for (const [name, value] of replaced) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  });
}
