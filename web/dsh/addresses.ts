// Where our routes are. Paths are relative, as dsh's own are from 0.1.7, so that a proxy may add a prefix.

/** Desktop shows the page at dsh-app://app. It forwards requests from there, but not WebSockets. */
declare const __DSH_TRANSPORT__: { streamBaseUrl?: string } | undefined;

export const httpAddress = (path: string) => new URL(path, document.baseURI).href;

export function socketAddress(path: string) {
  const host = typeof __DSH_TRANSPORT__ === "object" && __DSH_TRANSPORT__.streamBaseUrl;
  return new URL(path, host || document.baseURI).href.replace(/^http/, "ws");
}
