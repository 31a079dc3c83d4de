// Tells Go what happens in dsh.

/** @param {import("./index.js").Bridge} bridge */
export function relayEvents({ host, plugin }) {
  host.events.listen((event) => plugin.notify("host/event", event));
  plugin.onStart(() => host.events.replay());
}
