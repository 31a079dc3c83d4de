// The plugin's one style element. Class names start with "safe-wb-", as they share the page with dsh's.

import { whileLoaded } from "../dsh/context";

const sheet = document.createElement("style");
sheet.dataset.plugin = "dsh-safe-workbench";

/** The build turns `import "./name.css"` into a call of this. */
export function addStyle(css: string) {
  sheet.append(css);
}

export function attachStyles() {
  whileLoaded(() => {
    document.head.append(sheet);
    return () => sheet.remove();
  });
}
