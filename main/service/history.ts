/** The lab's hold on its database. */
import type { LabEvent } from '../../core/api.ts';
import { rateResults } from '../../core/metrics.ts';
import type { RunReport, RunWithResults } from '../../core/run.ts';
import { openStore, type Store } from '../../db/store.ts';

const POLL_MS = 500;

/** Opens the database at its first use, so that a refused request does not even create the file. */
export class History {
  readonly #file: string;
  readonly #emit: (event: LabEvent) => void;
  #store: Store | null = null;
  #poll: NodeJS.Timeout | undefined;
  /** What each run looked like when it was last polled. */
  #seen = new Map<string, string>();

  constructor(file: string, emit: (event: LabEvent) => void) {
    this.#file = file;
    this.#emit = emit;
  }

  get store(): Store {
    return (this.#store ??= openStore(this.#file));
  }

  load(reference: string): RunWithResults {
    const run = this.store.resolveRun(reference);
    return { run, results: this.store.getResults(run.id) };
  }

  report(reference: string): RunReport {
    const { run, results } = this.load(reference);
    return { run, results: rateResults(run, results) };
  }

  /** From now on, announces what other processes do to the database. */
  watch(): void {
    this.#poll ??= setInterval(() => this.#announceChanges(), POLL_MS).unref();
  }

  close(): void {
    clearInterval(this.#poll);
    this.#store?.close();
  }

  #announceChanges(): void {
    try {
      if (!this.#store?.changedElsewhere()) return;
      const before = this.#seen;
      this.#seen = new Map(this.#store.listRuns().map((run) => [run.id, JSON.stringify(run)]));
      for (const runId of new Set([...before.keys(), ...this.#seen.keys()])) {
        if (before.get(runId) !== this.#seen.get(runId)) this.#emit({ type: 'run', runId });
      }
    } catch {
      // Whoever fetches the runs meets the same error, and can show it.
    }
    this.#emit({ type: 'runs' });
  }
}
