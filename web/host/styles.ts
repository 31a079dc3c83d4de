// The plugin's one style sheet. Class names start with "safe-wb-", as they share the page with dsh's.

import { whileLoaded } from "../dsh/context";

// Not a style element, which dsh would take for that of the next plugin it loads.
const sheet = new CSSStyleSheet();
let text = "";

/** The build turns `import "./name.css"` into a call of this. */
export function addStyle(css: string) {
  text += css;
  sheet.replaceSync(text);
}

export function attachStyles() {
  whileLoaded(() => {
    document.adoptedStyleSheets.push(sheet);
    return () => {
      document.adoptedStyleSheets = document.adoptedStyleSheets.filter((each) => each !== sheet);
    };
  });
}
