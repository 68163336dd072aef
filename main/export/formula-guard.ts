/**
 * Keeps a spreadsheet from running text as a formula, by an apostrophe before it. Text that already
 * looks guarded gets one more, so that the guard can be undone exactly.
 */
const FORMULA = /^'*[=+\-@\t\r]/;

export function guardText(text: string): string {
  return FORMULA.test(text) ? `'${text}` : text;
}

export function unguardText(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}
