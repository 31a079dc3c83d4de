// Follows one of Go's background commands, for dsh's job registry.

import { setTimeout as sleep } from "node:timers/promises";
import { attempt, messageOf } from "./report.js";

/** @import { Producer } from "./dsh/jobs.js" */
/** @import { JobOutcome, JobOutput } from "./protocol.js" */
/** @typedef {JobOutput & {end: number[], outcome?: JobOutcome}} News */

// Bounds what a job that never stops writing costs dsh.
const WATCH_PAUSE_MS = 50;

/** @implements {Producer} */
export class Job {
  #plugin;
  #id;
  /** @type {(outcome: JobOutcome) => void} */
  #settle = () => {};
  #stopped = false;
  #read = [0, 0];
  /** @type {News | undefined} dsh reads without waiting, so the answer is fetched ahead */
  #unread;
  /** @type {Producer["onOutput"]} */
  onOutput;

  /**
   * @param {import("./plugin.js").Plugin} plugin
   * @param {(job: Job) => string} register gives the job's id
   */
  constructor(plugin, register) {
    this.#plugin = plugin;
    /** @type {Promise<JobOutcome>} */
    this.done = new Promise((resolve) => {
      this.#settle = resolve;
    });
    this.#id = register(this);
  }

  /**
   * @template Result
   * @param {(id: string) => Promise<Result>} launch
   */
  start(launch) {
    const launched = launch(this.#id);
    void attempt(async () => {
      const failed = (/** @type {unknown} */ error) => ({ status: "failed", detail: messageOf(error) });
      const outcome = await launched.then(() => this.#follow()).catch(failed);
      this.#plugin.notify("shell/release", { id: this.#id });
      this.#settle(outcome);
    });
    return launched;
  }

  cancel() {
    this.#stopped = true;
    this.#plugin.notify("shell/stop", { id: this.#id });
  }

  take() {
    const news = this.#unread ?? { stdout: "", stderr: "", notes: "", end: this.#read };
    this.#read = news.end;
    this.#unread = undefined;
    return news;
  }

  async #follow() {
    if (this.#stopped) this.cancel(); // Go did not know the job then
    for (;;) {
      const read = this.#read;
      /** @type {News | null} */
      const news = await this.#plugin.request("shell/watch", { id: this.#id, read, seen: this.#unread?.end ?? read });
      if (!news || read !== this.#read) continue;
      this.#unread = news;
      this.onOutput?.();
      if (news.outcome) return news.outcome;
      await sleep(WATCH_PAUSE_MS);
    }
  }
}
