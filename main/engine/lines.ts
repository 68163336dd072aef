import type { Readable } from 'node:stream';

/** Several times the longest real reply, a kernel's machine code. */
export const MAX_LINE_CHARACTERS = 32 * 2 ** 20;

/** Unlike `readline`, it does not fill the memory with a line that never ends: it gives up. */
export function readLines(
  stream: Readable,
  onLine: (line: string) => void,
  onTooLong: () => void,
): void {
  let partial = '';
  const onData = (text: string): void => {
    const pieces = text.split('\n');
    for (const [index, piece] of pieces.entries()) {
      partial += piece;
      if (partial.length > MAX_LINE_CHARACTERS) {
        partial = '';
        stream.off('data', onData);
        onTooLong();
        return;
      }
      if (index === pieces.length - 1) return;
      onLine(partial);
      partial = '';
    }
  };
  stream.setEncoding('utf8').on('data', onData);
}
