// How the bridge tells the user that something is wrong, without throwing into dsh.

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

let lastReport = "";

/** @param {unknown} problem */
export function report(problem) {
  const message = messageOf(problem);
  if (message === lastReport) return;
  lastReport = message;
  process.stderr.write(`dsh-safe-workbench: ${message}\n`);
}

/**
 * Runs action, and reports its failure in place of throwing it.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    report(error);
  }
}
