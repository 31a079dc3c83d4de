// dsh also sets the document's language, but nothing says that it does so before it asks for our labels again.

import { useSyncExternalStore } from "react";
import { dsh } from "./context";

export function language() {
  return dsh.locale.getSnapshot().active.startsWith("zh") ? "zh" : "en";
}

export const watchLanguage = (listener: () => void) => dsh.locale.subscribe(listener);

/** Renders again when the language changes. Each slot does it for you, down to the first memo. */
export function useLanguage() {
  return useSyncExternalStore(watchLanguage, language);
}
