// Calls from the page to Go.

import { dsh } from "./context";

/** A failed call. code is that of the Go error, if it has one. */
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
  const reply = await dsh.connection.rpc.call("/dsh-safe-workbench", name, payload, signal);
  if (!reply.ok) throw new CallError(reply.error.message);
  const { result, error } = reply.value as { result: Result; error?: { message: string; code?: string } };
  if (error) throw new CallError(error.message, error.code);
  return result;
}

/** Declares Go's pageMethod "page/NAME". */
export function method<Params, Result>(name: string) {
  return (params: Params, signal?: AbortSignal) => call<Result>(name, { params }, signal);
}

/** Declares Go's sessionMethod "page/NAME", which is given the session's workspace. */
export function sessionMethod<Params, Result>(name: string) {
  return (sessionId: string, params: Params, signal?: AbortSignal) => call<Result>(name, { sessionId, params }, signal);
}
