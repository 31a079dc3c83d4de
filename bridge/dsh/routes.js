// Our routes in dsh's web server, and who may call them.

/** @import { IncomingMessage } from "node:http" */

const LOOPBACK_HOST = /^(localhost|\[::1\]|127(\.\d{1,3}){3})(:\d+)?$/;

/** @param {IncomingMessage} request */
export function isFromLocalPage({ headers: { host = "", origin, "sec-fetch-site": site } }) {
  return LOOPBACK_HOST.test(host) && site !== "cross-site" && (!origin || URL.parse(origin)?.host === host);
}
