import type { Context } from "./shapes";

/** dsh's services. Set before any part mounts, so not for use while a module loads. */
export let dsh: Context;

export function setContext(ctx: Context) {
  dsh = ctx;
}

/** Starts something now, and calls the function that it returns when dsh unloads the plugin. */
export function whileLoaded(start: () => () => void) {
  dsh.effect(start);
}
