import type { ExportedFile } from './api.ts';

const BYTE_ORDER_MARK = '\uFEFF';
const NON_ASCII = /[\u0080-\uFFFF]/;

/**
 * The bytes to save, in UTF-8. Excel reads a CSV as UTF-8 only after a byte order mark, while
 * scripts trip over one, so it is added only where Excel would otherwise garble the text.
 */
export function fileBytes({ mediaType, text }: ExportedFile): Uint8Array<ArrayBuffer> {
  const needsMark = mediaType.startsWith('text/csv') && NON_ASCII.test(text);
  return new TextEncoder().encode(needsMark ? BYTE_ORDER_MARK + text : text);
}
