// Calls from the page to Go.

import { httpAddress } from "../dsh/addresses";
import { dictionary } from "./locale";

const t = dictionary({
  loggedOut: [
    "You are no longer logged in to dsh. Log in again, in a new tab.",
    "dsh 的登录已失效，请在新标签页中重新登录。",
  ],
  elsewhere: [
    "Safe Workbench does not answer at this address. Open dsh at 127.0.0.1 or localhost.",
    "安全工作台不接受来自此地址的访问，请通过 127.0.0.1 或 localhost 打开 dsh。",
  ],
});

/** A failed call. code is that of the Go error, or "refused" if dsh did not let the call through. */
export class CallError extends Error {
  constructor(
    message: string,
    readonly code?: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown) {
  return error instanceof Error ? error.message : String(error);
}

async function call<Result>(name: string, payload: object, signal?: AbortSignal) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(payload) };
  const reply = await fetch(httpAddress(`dsh-safe-workbench/${name}`), { ...request, signal });
  if (reply.status === 401 || reply.status === 403)
    throw new CallError(t(reply.status === 401 ? "loggedOut" : "elsewhere"), "refused");
  if (!reply.ok) throw new CallError(`dsh answered ${reply.status} ${await reply.text()}`.trim());
  const { result, error } = (await reply.json()) as { result: Result; error?: { message: string; code?: string } };
  if (error) throw new CallError(error.message, error.code);
  return result;
}

/** Declares Go's pageMethod "page/NAME". */
export function method<Params, Result>(name: string) {
  return (params: Params, signal?: AbortSignal) => call<Result>(name, { params }, signal);
}

/** A session's id stands for the workspace where it is now. With cwd, the call stays there if the session moves. */
type Place = string | { sessionId: string; cwd: string };

/** Declares Go's sessionMethod "page/NAME", which is given the session's workspace. */
export function sessionMethod<Params, Result>(name: string) {
  return (place: Place, params: Params, signal?: AbortSignal) => {
    const { sessionId, cwd } = typeof place === "string" ? { sessionId: place, cwd: undefined } : place;
    return call<Result>(name, { sessionId, cwd, params }, signal);
  };
}
