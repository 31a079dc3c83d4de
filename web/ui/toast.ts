// Passing messages, which any code can raise.

import { messageOf } from "../host/call";
import "./toast.css";

const SHORTEST_MS = 4000;
const MS_PER_CHARACTER = 60;

let shown: HTMLElement | undefined;

export function toast(text: string) {
  shown?.remove();
  const message = document.createElement("div");
  // As a popover it is drawn above an open dialog.
  Object.assign(message, { className: "safe-wb-toast", role: "alert", popover: "manual", textContent: text });
  document.body.append(message);
  message.showPopover();
  setTimeout(() => message.remove(), Math.max(SHORTEST_MS, text.length * MS_PER_CHARACTER));
  shown = message;
}

/** Waits for what the user asked for, and tells them if it fails. */
export function report<T>(work: Promise<T>) {
  return work.catch((error): undefined => {
    toast(messageOf(error));
  });
}

/** Lets work go on with nobody waiting for it. Every such promise ends here, so none is left to reject unseen. */
export function launch(work: Promise<unknown> | undefined) {
  work?.catch((error) => toast(messageOf(error)));
}
