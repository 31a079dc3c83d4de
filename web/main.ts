// What the plugin adds to the page. This and what it imports load at start;
// anything large belongs behind an import().

import { mountFiles } from "./files/mount";
import { setContext } from "./host/context";
import type { Context } from "./host/dsh";
import { connectPush } from "./host/push";
import { attachStyles } from "./host/styles";
import { reportPresence } from "./notify/presence";
import { mountSettings } from "./settings/mount";
import { mountSidebar } from "./sidebar/Sidebar";

const parts: ((ctx: Context) => void)[] = [
  attachStyles,
  connectPush,
  mountFiles,
  mountSidebar,
  mountSettings,
  reportPresence,
];

export function mount(ctx: Context) {
  setContext(ctx);
  for (const part of parts) {
    try {
      part(ctx);
    } catch (error) {
      console.error("dsh-safe-workbench:", error);
    }
  }
}
