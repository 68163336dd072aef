import { UserError } from '../../core/errors.ts';
import type { ImportFile, ImportOptions, ImportPreview } from '../../core/import.ts';
import type { RunWithResults } from '../../core/run.ts';

export interface ImportReading {
  preview: ImportPreview;
  /** For `Store.addRuns`, in the order of `preview.runs`. Empty while a question is open. */
  runs: RunWithResults[];
}

/** Saves nothing. Rejects with a `UserError` that names the file if no option can make it readable. */
export function readImport(file: ImportFile, options: ImportOptions = {}): Promise<ImportReading> {
  return Promise.reject(new UserError(`${file.name} cannot be read (${JSON.stringify(options)}).`));
}
