/** Importing for a window: files are sent once, previewed at each change of an option, and saved. */
import pLimit from 'p-limit';
import type { LabEvent } from '../../core/api.ts';
import { UserError } from '../../core/errors.ts';
import type { ImportPreview } from '../../core/import.ts';
import type { ImportedRun, UploadChoice, UploadPreview } from '../../core/upload.ts';
import { IN_MEMORY } from '../../db/database.ts';
import type { History } from './history.ts';
import { Uploads } from './imports-held.ts';
import { ImportThread } from './imports-thread.ts';

/** A large file takes many times its size to read. */
const THREADS = 2;

function refuseOpenQuestions(previews: ImportPreview[]): void {
  for (const { fileName, questions } of previews) {
    if (questions[0]) throw new UserError(`${fileName} needs an answer. ${questions[0].cause}`);
  }
}

export class Imports {
  readonly #history: History;
  readonly #emit: (event: LabEvent) => void;
  readonly uploads = new Uploads();
  readonly #limit = pLimit(THREADS);
  readonly #closing = new AbortController();
  /** By upload. */
  readonly #previewing = new Map<string, AbortController>();

  constructor(history: History, emit: (event: LabEvent) => void) {
    this.#history = history;
    this.#emit = emit;
  }

  drop(uploadId: string): null {
    this.#previewing.get(uploadId)?.abort(new UserError('The file was removed.'));
    this.uploads.drop(uploadId);
    return null;
  }

  /** Gives up an earlier preview of the same file. */
  async preview(choice: UploadChoice): Promise<UploadPreview> {
    const { uploadId } = choice;
    const mine = new AbortController();
    this.#previewing.get(uploadId)?.abort(new UserError('A later preview replaced this one.'));
    this.#previewing.set(uploadId, mine);
    try {
      const [preview] = await this.#inThread([choice], (thread) => thread.previews, mine.signal);
      if (!preview) throw new Error('The file was not read.');
      const { store } = this.#history;
      const runs = preview.runs.map((run) => ({ ...run, outcome: store.outcomeOfSaving(run.id) }));
      return { ...preview, runs };
    } finally {
      if (this.#previewing.get(uploadId) === mine) this.#previewing.delete(uploadId);
    }
  }

  /** Saves every file's runs and lets the files go, or else does neither. */
  async save(choices: UploadChoice[]): Promise<ImportedRun[]> {
    const { file, writes } = this.#history;
    if (file === IN_MEMORY) {
      throw new UserError('A database in memory cannot be imported into: open a database file.');
    }
    const runs = await this.#inThread(choices, async (thread) => {
      const previews = await thread.previews;
      refuseOpenQuestions(previews);
      const outcomes = await writes.hold(() => thread.save(file));
      return previews
        .flatMap((preview) => preview.runs)
        .map((run, index) => ({ ...run, outcome: outcomes[index] ?? 'present' }));
    });
    for (const { uploadId } of choices) this.drop(uploadId);
    this.#emit({ type: 'runs' });
    return runs;
  }

  /** Gives up what is being read, and waits for what is being saved. */
  async close(): Promise<void> {
    this.#closing.abort(new UserError('GEMM Lab is closing, so nothing was imported.'));
    this.uploads.clear();
    await this.#history.writes.pass(() => undefined);
  }

  #inThread<T>(
    choices: UploadChoice[],
    work: (thread: ImportThread) => Promise<T>,
    ...signals: AbortSignal[]
  ): Promise<T> {
    const signal = AbortSignal.any([this.#closing.signal, ...signals]);
    return this.#limit(async () => {
      signal.throwIfAborted();
      const files = choices.map(({ uploadId, options }) => ({
        file: this.uploads.file(uploadId),
        options,
      }));
      const thread = new ImportThread(files, signal);
      try {
        return await work(thread);
      } finally {
        await thread.end();
      }
    });
  }
}
