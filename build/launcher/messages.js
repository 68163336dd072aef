/** A failure to install or build. Its message is one sentence, shown without a stack trace. */
export class SetupError extends Error {}

/**
 * Reports progress. Stdout is left to the command's own results.
 * @param {string} message
 */
export function say(message) {
  process.stderr.write(`${message}\n`);
}
