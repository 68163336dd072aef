import type { ExportedFile } from '../../core/api.ts';
import type { RunWithResults } from '../../core/run.ts';
import { runsToCsv } from './csv.ts';

export { fileBytes } from '../../core/exported-file.ts';

/** At four bytes a character, this stays under the 255 bytes that file systems allow. */
const MAX_NAME_CHARACTERS = 50;

function runsToJson(runs: RunWithResults[]): string {
  const document = {
    format: 'gemmlab',
    version: 1,
    runs: runs.map(({ run, results, kernelFile }) => ({ run, results, kernelFile })),
  };
  return `${JSON.stringify(document)}\n`;
}

const FORMATS = {
  csv: { mediaType: 'text/csv', write: runsToCsv },
  json: { mediaType: 'application/json', write: runsToJson },
};

/** Only letters, digits and hyphens, after a prefix that rules out Windows' reserved names. */
function baseName(runs: RunWithResults[]): string {
  const title = runs.length === 1 && runs[0] ? runs[0].run.name : `${String(runs.length)} runs`;
  const characters = Array.from(title.toLowerCase()).slice(0, MAX_NAME_CHARACTERS);
  const words = characters.join('').match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['run'];
  return ['gemmlab', ...words].join('-');
}

/** The text has no byte order mark; `fileBytes` gives what to save. */
export function exportRuns(runs: RunWithResults[], format: keyof typeof FORMATS): ExportedFile {
  const { mediaType, write } = FORMATS[format];
  return { fileName: `${baseName(runs)}.${format}`, mediaType, text: write(runs) };
}
