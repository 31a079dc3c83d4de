// The start-up check. Features are tried rather than looked for: one that dsh
// lacks, or that fails, is turned off and reported.

import { attempt, messageOf, NAME, report } from "../report.js";

/** @import { Conversation } from "./conversation.js" */
/** @import { Context, Services } from "./types.js" */

/**
 * @typedef {object} Feature
 * @property {string} off what the user goes without
 * @property {boolean} [severe] it is part of review or the push guard, so the conversation says so too
 * @property {boolean} [web] only `dsh web` has it
 */

const CURE = `Update ${NAME}, or use a version of dsh that its install guide lists`;
const TRIAL_TIMEOUT_MS = 10_000;

export class Health {
  #root;
  /** @type {Map<string, () => unknown>} by feature, as dsh may load one again */
  #trials = new Map();
  /** @type {Set<string>} */
  #warnings = new Set();
  /** @type {Promise<unknown> | undefined} */
  #checked;

  /**
   * @param {Context} root
   * @param {Conversation} conversation
   */
  constructor(root, conversation) {
    this.#root = root;
    conversation.warnOf(async () => {
      await this.#check();
      return [...this.#warnings];
    });
    // dsh waits for the plugin before it has loaded everything, so the plugin must not wait for this.
    const loaded = Promise.resolve(root.get("loader")?.await());
    loaded.then(() => root.get("loader") && this.#check()).catch(() => {}); // dsh reports its own failure to boot
  }

  /**
   * Starts a feature whenever dsh has the services that it needs.
   * @template {keyof Services} Name
   * @param {Context} ctx
   * @param {Name[]} names
   * @param {Feature} feature
   * @param {(scope: Context & Pick<Services, Name>) => unknown} start
   */
  use(ctx, names, feature, start) {
    this.#trials.set(`needs of ${feature.off}`, () => {
      const missing = names.find((name) => !ctx.get(name));
      const expected = !feature.web || this.#root.get("webServer");
      if (missing && expected) this.#turnOff(feature, `this dsh has no ${missing}`);
    });
    ctx.inject(names, (scope) => this.#try(feature, () => start(scope)));
  }

  /**
   * Adds a trial, which throws if the feature does not work.
   * @param {Feature} feature
   * @param {(signal: AbortSignal) => unknown} trial
   */
  verify(feature, trial) {
    const run = () => this.#try(feature, () => withDeadline(trial));
    this.#trials.set(feature.off, run);
    if (this.#checked) void run();
  }

  #check() {
    this.#checked ??= Promise.all([...this.#trials.values()].map(attempt));
    return this.#checked;
  }

  /**
   * @param {Feature} feature
   * @param {() => unknown} action
   */
  async #try(feature, action) {
    try {
      await action();
    } catch (error) {
      this.#turnOff(feature, messageOf(error));
    }
  }

  /**
   * @param {Feature} feature
   * @param {string} cause
   */
  #turnOff({ off, severe }, cause) {
    const message = `${cause}, which turns off ${off}. ${CURE}`;
    report(message);
    if (severe) this.#warnings.add(message);
  }
}

/** @param {(signal: AbortSignal) => unknown} trial */
function withDeadline(trial) {
  const signal = AbortSignal.timeout(TRIAL_TIMEOUT_MS);
  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", () => reject(new Error("dsh did not answer a trial")));
    Promise.resolve(trial(signal)).then(resolve, reject);
  });
}
