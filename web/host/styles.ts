// The plugin's one style element. Class names start with "safe-wb-", as they share the page with dsh's.

import type { Context } from "./dsh";

const sheet = document.createElement("style");
sheet.dataset.plugin = "dsh-safe-workbench";

/** The build turns `import "./name.css"` into a call of this. */
export function addStyle(css: string) {
  sheet.append(css);
}

export function attachStyles(ctx: Context) {
  ctx.effect(() => {
    document.head.append(sheet);
    return () => sheet.remove();
  });
}
