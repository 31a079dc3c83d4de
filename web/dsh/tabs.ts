// Moving between a conversation's tabs, for which dsh gives plugins no method.

import { currentSession } from "./sessions";
import type { ViewProps } from "./shapes";

type Inspector = ViewProps["inspectCall"];

/**
 * Presses the tab with this label as the user would, and tells whether it was there. It is not
 * before a session's first prompt, nor from 0.2.1 when the tab has gone into the More menu.
 */
export function showTab(sessionId: string, label: string) {
  if ((currentSession() ?? sessionId) !== sessionId) return false;
  // Within the conversation, as dsh's right sidebar has tabs too.
  const tabs = document.querySelectorAll<HTMLElement>("[data-phase] button[role=tab]");
  const tab = [...tabs].find(({ textContent }) => textContent === label);
  tab?.click();
  return tab !== undefined;
}

let mounted: { inspector: Inspector } | undefined;
let waiting: ((inspector: Inspector) => void) | undefined;

/** dsh hands its inspector only to the tab in view. Ours passes it on until the returned function is called. */
export function offerInspector(inspector: Inspector) {
  mounted = { inspector };
  waiting?.(inspector);
  waiting = undefined;
  return () => {
    mounted = undefined;
  };
}

/** Opens a call in dsh's Trajectory, by way of our tab with this label. Tells whether that was possible. */
export async function inspectCall(sessionId: string, label: string, callId: string) {
  const offered = new Promise<Inspector>((resolve) => {
    if (mounted) resolve(mounted.inspector);
    else waiting = resolve;
  });
  const inspector = (mounted || showTab(sessionId, label)) && (await offered);
  if (inspector) inspector(callId);
  return Boolean(inspector);
}
