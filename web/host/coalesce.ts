/** Wraps work so that it never runs twice at once: calls made meanwhile share one further run. */
export function coalesce(work: () => Promise<void>) {
  let running: Promise<void> | undefined;
  let again = false;
  async function run() {
    try {
      do {
        again = false;
        await work();
      } while (again);
    } finally {
      running = undefined;
    }
  }
  return () => {
    again = true;
    running ??= run();
    return running;
  };
}
