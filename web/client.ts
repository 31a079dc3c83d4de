// The module that dsh loads. It fetches main.ts, and lends it dsh's React.

import type { Context } from "./host/dsh";

type Require = (name: string) => unknown;
declare const MAIN_URL: string;
declare const __ModuleLoader__: { load(module: { id: string; factory(require: Require): object }): void };

__ModuleLoader__.load({
  id: "dsh-safe-workbench",
  factory(require) {
    Object.assign(globalThis, { dshSafeWorkbenchRequire: require });
    return {
      // Never throws: dsh would replace the whole app with an error.
      async apply(ctx: Context) {
        try {
          const main: typeof import("./main") = await import(MAIN_URL);
          // Not as a static inject, which fails the whole page when a service is missing.
          ctx.inject(["slots", "locale", "connection", "sessions", "workspaces"], (scope) => main.mount(scope));
        } catch (error) {
          console.error("dsh-safe-workbench cannot load:", error);
        }
      },
    };
  },
});
