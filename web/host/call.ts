// Calls from the page to Go.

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
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(payload) };
  const reply = await fetch(`/dsh-safe-workbench/${name}`, { ...request, signal });
  if (!reply.ok) throw new CallError(await reply.text());
  const { result, error } = (await reply.json()) as { result: Result; error?: { message: string; code?: string } };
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
