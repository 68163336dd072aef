/** Saved runs and their results. Any number of processes may have one database open at once. */
import type Database from 'better-sqlite3';
import { UserError } from '../core/errors.ts';
import { editedRun, type RunEdit, type RunFilter, type RunLabels } from '../core/history.ts';
import type { SaveOutcome } from '../core/import.ts';
import type { KernelFile } from '../core/kernel-file.ts';
import type { Result } from '../core/result.ts';
import type { Run, RunState, RunSummary, RunWithResults } from '../core/run.ts';
import type { Plan } from '../core/sweep.ts';
import { Claims } from './claims.ts';
import { openDatabase } from './database.ts';
import { explainingFailures } from './failures.ts';
import { findKernelFile, saveKernelFile } from './kernel-files.ts';
import { planToText, textToPlan } from './plans.ts';
import { HAS_PROBLEM, SELECT_RUN_RESULTS_OF_PROBLEM, type ProblemCore } from './problem-results.ts';
import { publishedRun, publishedSummaries } from './published.ts';
import * as rows from './rows.ts';
import { findLabels, findRuns, type Prepare } from './run-search.ts';

const AMBIGUOUS_RUNS_NAMED = 5;

function unknownRun(reference: string): UserError {
  return new UserError(`There is no run with the id or name "${reference}".`);
}

function ambiguousRun(reference: string, matches: Run[]): UserError {
  const ids = matches.slice(0, AMBIGUOUS_RUNS_NAMED).map(({ id }) => id);
  if (matches.length > ids.length) ids.push('…');
  return new UserError(
    `"${reference}" matches ${String(matches.length)} runs (${ids.join(', ')}); give one's id.`,
  );
}

/** Every method throws a `UserError` if the file turns out to be damaged, full or locked. */
export class Store {
  readonly #file: string;
  readonly #db: Database.Database;
  readonly #claims: Claims;
  readonly #statements = new Map<string, Database.Statement>();
  /** The claim on each run that this store is measuring. */
  readonly #ownClaims = new Map<string, string>();
  /** Claims last seen alive. A process that dies changes a run's state without writing. */
  readonly #watchedClaims = new Set<string | null>();
  readonly #prepare: Prepare = (text) => this.#sql(text);
  #dataVersion: unknown;

  constructor(file: string) {
    this.#file = file;
    this.#db = openDatabase(file);
    this.#claims = new Claims(file);
    this.changedElsewhere();
  }

  /** Saves a run with no results yet. A `running` one is claimed for this process. */
  createRun(run: Run, plan: Plan | null): void {
    const insert = (claim: string | null): void => {
      const taken = this.#findRow(run.id);
      if (taken ?? publishedRun(run.id)) {
        const where = taken?.trashed ? ", in History's trash" : '';
        throw new UserError(`A run with the id "${run.id}" exists already${where}.`);
      }
      this.#sql(rows.INSERT_RUN).run(rows.runToRow(run, claim));
      if (plan) this.#sql('INSERT INTO plans VALUES (?, ?)').run(run.id, planToText(plan));
      if (plan?.kernelFile) saveKernelFile(this.#prepare, run.id, plan.kernelFile);
    };
    if (run.state === 'running') this.#writeWithClaim(run.id, insert);
    else
      this.#write(() => {
        insert(null);
      });
  }

  /** Saves a finished run with all of its results, or else nothing. */
  addRun({ run, results, kernelFile }: RunWithResults): void {
    this.#write(() => {
      this.createRun(run, null);
      if (kernelFile) saveKernelFile(this.#prepare, run.id, kernelFile);
      results.forEach((result, position) => this.#insertResult(run.id, position, result));
    });
  }

  /** Saves all of the runs whose ids are new, or else none. Says what it did with each. */
  addRuns(runs: RunWithResults[]): SaveOutcome[] {
    const outcomes: SaveOutcome[] = [];
    this.#write(() => {
      for (const each of runs) {
        const outcome = this.outcomeOfSaving(each.run.id);
        if (outcome === 'added') this.addRun(each);
        outcomes.push(outcome);
      }
    });
    return outcomes;
  }

  /** What `addRuns` would do now with a run of this id. */
  outcomeOfSaving(runId: string): SaveOutcome {
    if (publishedRun(runId)) return 'built-in';
    const row = this.#guard(() => this.#findRow(runId));
    if (!row) return 'added';
    return row.trashed ? 'trashed' : 'present';
  }

  /** Commits one result. `position` is its index among the plan's steps × kernels, and is new. */
  addResult(runId: string, position: number, result: Result): void {
    this.#write(() => {
      this.#changeableRow(runId);
      this.#insertResult(runId, position, result);
    });
  }

  finishedPositions(runId: string): Set<number> {
    const query = 'SELECT position FROM results WHERE run_id = ?';
    return this.#guard(() => new Set(this.#sql<number>(query).pluck().all(runId)));
  }

  getKernelFile(runId: string): KernelFile | undefined {
    return this.read((prepare) => findKernelFile(prepare, runId));
  }

  /** Null for a run that was not measured from a plan. It comes without its kernel file. */
  getPlan(runId: string): Plan | null {
    return this.#guard(() => {
      const text = this.#sql<string>('SELECT plan FROM plans WHERE run_id = ?').pluck().get(runId);
      return text === undefined ? null : textToPlan(text);
    });
  }

  /** Any state but `running` ends this process's claim, even if the state cannot be written. */
  setState(runId: string, state: RunState): void {
    const claimed = this.#ownClaims.has(runId);
    if (state === 'running') {
      if (!claimed) this.claimRun(runId);
      return;
    }
    try {
      this.#write(() => {
        if (!claimed) this.#requireIdle(runId);
        this.#sql('UPDATE runs SET state = ?, claim = NULL WHERE id = ?').run(state, runId);
      });
    } finally {
      this.#releaseClaim(runId);
    }
  }

  /** Marks a run as `running` in this process, unless a live process has it, this one included. */
  claimRun(runId: string): void {
    this.#writeWithClaim(runId, (claim) => {
      this.#requireIdle(runId);
      if (this.#changeableRow(runId).trashed) throw unknownRun(runId);
      this.#sql("UPDATE runs SET state = 'running', claim = ? WHERE id = ?").run(claim, runId);
    });
  }

  /** Finds a run by its id, else by its exact name, else by the start of its id. Not in the trash. */
  resolveRun(reference: string): Run {
    if (reference === '') throw unknownRun(reference);
    const lookups: [condition: string, test: (run: Run) => boolean][] = [
      ['id = @reference', ({ id }) => id === reference],
      ['name = @reference', ({ name }) => name === reference],
      [
        'id BETWEEN @reference AND @reference || char(0x10FFFF)',
        ({ id }) => id.startsWith(reference),
      ],
    ];
    return this.#guard(() => {
      for (const [condition, test] of lookups) {
        const saved = this.#sql<rows.RunRow>(`${rows.SELECT_RUNS} WHERE ${condition}`)
          .all({ reference })
          .filter(({ trashed }) => !trashed);
        const published = publishedSummaries()
          .filter(test)
          .flatMap(({ id }) => publishedRun(id)?.run ?? []);
        const matches = [...saved.map((row) => rows.rowToRun(this.#settled(row))), ...published];
        if (matches.length > 1) throw ambiguousRun(reference, matches);
        if (matches[0]) return matches[0];
      }
      throw unknownRun(reference);
    });
  }

  /** In the order of the plan. */
  getResults(runId: string): Result[] {
    const query = `${rows.SELECT_RESULTS} WHERE run_id = ? ORDER BY position`;
    return (
      publishedRun(runId)?.results ??
      this.#guard(() => this.#sql<rows.ResultRow>(query).all(runId).map(rows.rowToResult))
    );
  }

  /** Each saved run that is `wanted` and has this shape and precision, with only those results. */
  resultsOfProblem(problem: ProblemCore, wanted: (run: Run) => boolean): RunWithResults[] {
    return this.#guard(() => {
      const ofRun = this.#sql<rows.ResultRow>(SELECT_RUN_RESULTS_OF_PROBLEM);
      return this.#sql<rows.RunRow>(`${rows.SELECT_RUNS} WHERE ${HAS_PROBLEM}`)
        .all(problem)
        .map((row) => rows.rowToRun(this.#settled(row)))
        .filter(wanted)
        .map((run) => ({
          run,
          results: ofRun.all({ ...problem, runId: run.id }).map(rows.rowToResult),
        }));
    });
  }

  /** The user's runs, newest first, then the published ones. It reads no results. */
  listRuns(filter: RunFilter = {}): RunSummary[] {
    return this.#guard(() => {
      const { saved, published } = findRuns(this.#prepare, filter);
      const summaries = saved
        .map((row) => this.#settled(row))
        .map((row) => ({ ...rows.rowToRun(row), counts: rows.rowToCounts(row) }));
      return [...summaries, ...published];
    });
  }

  listLabels(): RunLabels {
    return this.#guard(() => findLabels(this.#prepare));
  }

  editRun(runId: string, edit: RunEdit): void {
    this.#write(() => {
      const run = editedRun(rows.rowToRun(this.#changeableRow(runId)), edit);
      this.#sql(rows.EDIT_RUN).run(rows.runToRow(run, null));
    });
  }

  /** Moves all of the runs into the trash or out of it, or else none. They lose nothing there. */
  setTrashed(runIds: string[], trashed: boolean): void {
    this.#write(() => {
      for (const runId of runIds) {
        this.#requireIdle(runId);
        this.#sql('UPDATE runs SET trashed = ? WHERE id = ?').run(Number(trashed), runId);
      }
    });
  }

  /** For good, whether or not it is in the trash. */
  deleteRun(runId: string): void {
    this.#write(() => {
      this.#requireIdle(runId);
      this.#sql('DELETE FROM runs WHERE id = ?').run(runId);
    });
  }

  /** Runs queries that are kept in another module. */
  read<T>(work: (prepare: Prepare) => T): T {
    return this.#guard(() => work(this.#prepare));
  }

  /** Like `read`, as one transaction that may write. */
  change(work: (prepare: Prepare) => void): void {
    this.#write(() => {
      work(this.#prepare);
    });
  }

  /** Whether, since the last call, another connection has written or has abandoned a run. */
  changedElsewhere(): boolean {
    return this.#guard(() => {
      const before = this.#dataVersion;
      this.#dataVersion = this.#db.pragma('data_version', { simple: true });
      const ended = [...this.#watchedClaims].filter((claim) => !this.#claims.isLive(claim));
      for (const claim of ended) this.#watchedClaims.delete(claim);
      return this.#dataVersion !== before || ended.length > 0;
    });
  }

  /** Runs that this store still has claimed read as `interrupted` from then on. */
  close(): void {
    for (const runId of this.#ownClaims.keys()) this.#releaseClaim(runId);
    this.#db.close();
  }

  #sql<Row>(text: string): Database.Statement<unknown[], Row> {
    const statement = this.#statements.get(text) ?? this.#db.prepare(text);
    this.#statements.set(text, statement);
    return statement as Database.Statement<unknown[], Row>;
  }

  #guard<T>(work: () => T): T {
    return explainingFailures(this.#file, work);
  }

  /** Takes the write lock first, so that what `work` reads still holds when it writes. */
  #write(work: () => void): void {
    this.#guard(() => {
      this.#db.transaction(work).immediate();
    });
  }

  /** The lock is held before any other process can read the claim's name. */
  #writeWithClaim(runId: string, work: (claim: string) => void): void {
    const claim = this.#guard(() => this.#claims.take());
    try {
      this.#write(() => {
        work(claim);
      });
    } catch (error) {
      this.#claims.release(claim);
      throw error;
    }
    this.#ownClaims.set(runId, claim);
  }

  #releaseClaim(runId: string): void {
    this.#claims.release(this.#ownClaims.get(runId) ?? null);
    this.#ownClaims.delete(runId);
  }

  #insertResult(runId: string, position: number, result: Result): void {
    this.#sql(rows.INSERT_RESULT).run({ runId, position, ...rows.resultToRow(result) });
  }

  #findRow(runId: string): rows.RunRow | undefined {
    return this.#sql<rows.RunRow>(`${rows.SELECT_RUNS} WHERE id = ?`).get(runId);
  }

  #changeableRow(runId: string): rows.RunRow {
    const row = this.#findRow(runId);
    if (row) return row;
    if (!publishedRun(runId)) throw unknownRun(runId);
    throw new UserError(
      `"${runId}" is a built-in published run, and cannot be changed or deleted.`,
    );
  }

  /** Refuses a run that is being measured, and clears away a dead process's claim on it. */
  #requireIdle(runId: string): void {
    const { name, claim } = this.#changeableRow(runId);
    if (this.#claims.isLive(claim)) {
      throw new UserError(`The run "${name}" is being measured; cancel it, or wait until it ends.`);
    }
    this.#claims.release(claim);
  }

  /** A row with its true state: a `running` run whose process is gone is `interrupted`. */
  #settled(row: rows.RunRow): rows.RunRow {
    if (row.state !== 'running' || this.#ownClaims.has(row.id)) return row;
    if (this.#claims.isLive(row.claim)) {
      this.#watchedClaims.add(row.claim);
      return row;
    }
    // The process may have finished the run properly since the row was read.
    const latest = this.#findRow(row.id) ?? row;
    return latest.claim === row.claim ? { ...latest, state: 'interrupted' } : latest;
  }
}

/** Opens a database, creating it and its folder if need be. `:memory:` is a private, empty one. */
export function openStore(file: string): Store {
  return new Store(file);
}
