// Joins the page to Go: its calls go in through dsh's checked channel, and
// Go's notices come out over a WebSocket. Headless dsh has no part in this.

import { messageOf } from "./report.js";
import { serveAssets } from "./web-assets.js";
import { PushSockets } from "./web-push.js";
import { sessionEndpoints } from "./web-sessions.js";

/** @import { Bridge } from "./index.js" */

/** @param {Bridge} bridge */
export function servePages(bridge) {
  const { ctx, plugin } = bridge;
  const sockets = new PushSockets();
  plugin.onNotification("page/push", (notice) => sockets.broadcast(notice));
  plugin.onStart(async (connection) => {
    await connection.request("pages/subscribe", {});
    sockets.setRunning(true);
    void connection.ended.then(() => sockets.setRunning(false));
  });

  const findSession = sessionFinder(bridge);
  const hostEndpoints = sessionEndpoints(bridge);
  /** @type {(endpoint: string, call: {sessionId?: string, params?: unknown}, signal: AbortSignal) => Promise<unknown>} */
  const answer = async (endpoint, { sessionId, params }, signal) => {
    if (endpoint === "ticket") return sockets.issueTicket();
    if (hostEndpoints.has(endpoint)) return hostEndpoints.get(endpoint)?.(params);
    const session = sessionId ? await findSession(sessionId) : undefined;
    return plugin.request(`page/${endpoint}`, { session, params }, { signal });
  };

  ctx.inject(["webServer", "connection"], (web) => {
    web.connection.rpc.handle(
      "/dsh-safe-workbench",
      // dsh lets only its own errors through, so ours travel as a value.
      async (endpoint, call, signal) => ({
        ok: true,
        value: await answer(endpoint, call, signal).then(
          (result) => ({ result }),
          (error) => ({ error: { message: messageOf(error), code: error?.data?.code } }),
        ),
      }),
      { authority: "loopback" },
    );
    web.effect(() =>
      web.webServer.register({ kind: "prefix", path: "/dsh-safe-workbench-assets", handler: serveAssets }),
    );
    web.effect(() => web.webServer.registerUpgrade({ path: "/dsh-safe-workbench-push", handler: sockets.upgrade }));
    web.effect(() => () => sockets.closeAll());
  });
}

/**
 * The page names a session; its workspace is always dsh's word.
 * @param {Bridge} bridge
 */
function sessionFinder({ ctx, sessions }) {
  /** @type {Map<string, import("./dsh.js").Session["header"]>} */
  let stored = new Map();
  return async (/** @type {string} */ id) => {
    const live = ctx.get("sessions")?.get(id);
    if (live) return sessions.describe(live);
    if (!stored.has(id)) stored = new Map((await ctx.get("sessionPersistence")?.list())?.map((h) => [h.id, h]));
    const header = stored.get(id);
    if (!header?.cwd) throw new Error(`dsh knows no workspace for session ${id}`);
    return { id, workspace: header.cwd, root: header.origin === "subagent" ? header.parentSession : id };
  };
}
