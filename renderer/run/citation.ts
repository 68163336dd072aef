import type { Result } from '../../core/result.ts';
import type { Finding } from '../../core/run.ts';
import { resultKey } from '../../core/display/result-columns.ts';

/** A finding with its rows by key, since a resumed run may put new results between them. */
export interface Citation {
  text: string;
  keys: ReadonlySet<string>;
}

export function citationOf({ text, rows }: Finding, results: Result[]): Citation {
  return { text, keys: new Set(rows.flatMap((row) => results[row] ?? []).map(resultKey)) };
}
