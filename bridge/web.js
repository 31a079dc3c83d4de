// Joins the page to Go: its calls go in through dsh's checked channel, and
// Go's notices come out over a WebSocket. Headless dsh has no part in this.

import { isFromLocalPage } from "./dsh/routes.js";
import { serveAssets } from "./web-assets.js";
import { CALLS_PATH, serveCall } from "./web-calls.js";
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
    web.effect(() =>
      web.webServer.register({
        kind: "prefix",
        path: CALLS_PATH,
        handler: (request, response) =>
          isFromLocalPage(request) ? serveCall(answer, request, response) : response.writeHead(403).end("forbidden"),
      }),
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
