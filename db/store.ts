/** Saved runs and their results. Any number of processes may have one database open at once. */
import { editedRun, type RunEdit, type RunFilter, type RunLabels } from '../core/api/history.ts';
import type { SaveOutcome } from '../core/api/import.ts';
import { usersOf, type UserImplementation } from '../core/model/implementation.ts';
import type { Result } from '../core/model/result.ts';
import type { Run, RunState, RunSummary, RunWithResults } from '../core/model/run.ts';
import type { Plan } from '../core/planning/request.ts';
import { Connection } from './connection.ts';
import { findImplementations, saveImplementations } from './kernel-files.ts';
import { planToText, textToPlan } from './plans.ts';
import {
  HAS_PROBLEM,
  SELECT_RUN_RESULTS_OF_PROBLEM,
  type ProblemCore,
} from './results/of-problem.ts';
import { publishedRun } from './published/runs.ts';
import { RunClaims } from './run-claims.ts';
import { changeableRow, damagedRun, lookUpRun, trashedRun } from './run-lookup.ts';
import { findLabels, findRuns, type Prepare } from './run-search.ts';
import { insertResults, insertRun, insertWholeRun, outcomeOfSaving } from './saving.ts';
import * as rows from './rows.ts';

function sound(run: rows.StoredRun): Run {
  if (run.damaged) throw damagedRun(run.id);
  return run;
}

/** Only reads. Every method throws a `UserError` if the file is damaged, full or locked. */
export class Store {
  protected readonly db: Connection;
  protected readonly claims: RunClaims;
  #dataVersion: unknown;

  constructor(file: string) {
    this.db = new Connection(file);
    this.claims = new RunClaims(this.db, file);
    this.changedElsewhere();
  }

  /** What `addRuns` would do now with a run of this id. */
  outcomeOfSaving(runId: string): SaveOutcome {
    return this.read((prepare) => outcomeOfSaving(prepare, runId));
  }

  finishedPositions(runId: string): Set<number> {
    const query = 'SELECT position FROM results WHERE run_id = ?';
    return this.read((prepare) => new Set(prepare<number>(query).pluck().all(runId)));
  }

  /** The user's own. */
  getImplementations(runId: string): UserImplementation[] {
    return this.readRun(runId, (prepare) => findImplementations(prepare, runId));
  }

  /** Null for a run that was not measured from a plan. */
  getPlan(runId: string): Plan | null {
    return this.readRun(runId, (prepare) => {
      const text = prepare<string>('SELECT plan FROM plans WHERE run_id = ?').pluck().get(runId);
      return text === undefined ? null : textToPlan(text, this.getImplementations(runId));
    });
  }

  /** Finds a run by its id, else by its exact name, else by the start of its id. Not in the trash. */
  findRun(reference: string): rows.StoredRun {
    return this.read((prepare) => lookUpRun(prepare, reference, (row) => this.#runOf(row)));
  }

  /** Like `findRun`, but refuses a damaged one. */
  resolveRun(reference: string): Run {
    return sound(this.findRun(reference));
  }

  /** In the order of the plan. */
  getResults(runId: string): Result[] {
    const query = `${rows.SELECT_RESULTS} WHERE run_id = ? ORDER BY position`;
    return (
      publishedRun(runId)?.results ??
      this.readRun(runId, (prepare) =>
        prepare<rows.ResultRow>(query).all(runId).map(rows.rowToResult),
      )
    );
  }

  /** Each sound run that is `wanted` and has this shape and precision, with only those results. */
  resultsOfProblem(problem: ProblemCore, wanted: (run: Run) => boolean): RunWithResults[] {
    return this.read((prepare) => {
      const ofRun = prepare<rows.ResultRow>(SELECT_RUN_RESULTS_OF_PROBLEM);
      return prepare<rows.RunRow>(`${rows.SELECT_RUNS} WHERE ${HAS_PROBLEM}`)
        .all(problem)
        .map((row) => this.#runOf(row))
        .filter((run) => !run.damaged && wanted(run))
        .map((run) => ({ run, found: ofRun.all({ ...problem, runId: run.id }) }))
        .filter(({ found }) => found.every(({ details }) => rows.jsonIn(details) !== undefined))
        .map(({ run, found }) => ({ run, results: found.map(rows.rowToResult) }));
    });
  }

  /** The user's runs, newest first, then the published ones. It reads no results. */
  listRuns(filter: RunFilter = {}): RunSummary[] {
    return this.read((prepare) => {
      const { saved, published } = findRuns(prepare, filter);
      const summaries = saved
        .map((row) => this.claims.settled(row))
        .map((row) => ({ ...rows.rowToRun(row), counts: rows.rowToCounts(row) }));
      return [...summaries, ...published];
    });
  }

  listLabels(): RunLabels {
    return this.read(findLabels);
  }

  /** Runs queries that are kept in another module. */
  read<T>(work: (prepare: Prepare) => T): T {
    return this.db.read(work);
  }

  /** Like `read`, for one run's records: damage to them is blamed on it, not on the database. */
  readRun<T>(runId: string, work: (prepare: Prepare) => T): T {
    return this.read((prepare) => {
      try {
        return work(prepare);
      } catch (error) {
        throw error instanceof SyntaxError ? damagedRun(runId) : error;
      }
    });
  }

  /** Whether, since the last call, another connection has written or has abandoned a run. */
  changedElsewhere(): boolean {
    const before = this.#dataVersion;
    this.#dataVersion = this.db.dataVersion();
    return this.read(() => this.claims.anyEnded()) || this.#dataVersion !== before;
  }

  /** Runs that this store still has claimed read as `interrupted` from then on. */
  close(): void {
    this.claims.releaseAll();
    this.db.close();
  }

  #runOf(row: rows.RunRow): rows.StoredRun {
    return rows.rowToRun(this.claims.settled(row));
  }
}

/** Damage to a row leaves the indexes with its old values, and SQLite then refuses to change it. */
function mendIndexes(prepare: Prepare, runId: string): void {
  if (rows.rowToRun(changeableRow(prepare, runId)).damaged) prepare('REINDEX runs').run();
}

export class WritableStore extends Store {
  /** Saves a run with no results yet. A `running` one is claimed for this process. */
  createRun(run: Run, plan: Plan | null): void {
    const insert = (prepare: Prepare, claim: string | null = null): void => {
      insertRun(prepare, run, claim);
      if (plan) prepare('INSERT INTO plans VALUES (?, ?)').run(run.id, planToText(plan));
      saveImplementations(prepare, run.id, usersOf(plan?.implementations ?? []));
    };
    if (run.state === 'running') this.claims.take(run.id, insert);
    else this.change(insert);
  }

  /** Saves a finished run with all of its results, or else nothing. */
  addRun(whole: RunWithResults): void {
    this.change((prepare) => {
      insertWholeRun(prepare, whole);
    });
  }

  /** Saves all of the runs whose ids are new, or else none. Says what it did with each. */
  addRuns(runs: RunWithResults[]): SaveOutcome[] {
    return this.db.write((prepare) =>
      runs.map((whole) => {
        const outcome = outcomeOfSaving(prepare, whole.run.id);
        if (outcome === 'added') insertWholeRun(prepare, whole);
        return outcome;
      }),
    );
  }

  /** Commits one result. `position` is its index among the plan's steps × kernels, and is new. */
  addResult(runId: string, position: number, result: Result): void {
    this.change((prepare) => {
      changeableRow(prepare, runId);
      insertResults(prepare, runId, position, [result]);
    });
  }

  /** Ends this process's claim, even if the state cannot be written. */
  setState(runId: string, state: Exclude<RunState, 'running'>): void {
    const claimed = this.claims.holds(runId);
    try {
      this.change((prepare) => {
        if (!claimed) this.claims.requireIdle(runId);
        prepare('UPDATE runs SET state = ?, claim = NULL WHERE id = ?').run(state, runId);
      });
    } finally {
      this.claims.release(runId);
    }
  }

  /** Marks a run as `running` in this process, unless a live process has it, this one included. */
  claimRun(runId: string): void {
    this.claims.take(runId, (prepare, claim) => {
      this.claims.requireIdle(runId);
      const row = changeableRow(prepare, runId);
      if (row.trashed) throw trashedRun(row);
      prepare("UPDATE runs SET state = 'running', claim = ? WHERE id = ?").run(claim, runId);
    });
  }

  editRun(runId: string, edit: RunEdit): void {
    this.change((prepare) => {
      const run = editedRun(sound(rows.rowToRun(changeableRow(prepare, runId))), edit);
      prepare(rows.EDIT_RUN).run(rows.runToRow(run, null));
    });
  }

  /** Moves all of the runs into the trash or out of it, or else none. They lose nothing there. */
  setTrashed(runIds: string[], trashed: boolean): void {
    this.change((prepare) => {
      for (const runId of runIds) {
        this.claims.requireIdle(runId);
        mendIndexes(prepare, runId);
        prepare('UPDATE runs SET trashed = ? WHERE id = ?').run(Number(trashed), runId);
      }
    });
  }

  /** For good, whether or not it is in the trash. */
  deleteRun(runId: string): void {
    this.change((prepare) => {
      this.claims.requireIdle(runId);
      mendIndexes(prepare, runId);
      prepare('DELETE FROM runs WHERE id = ?').run(runId);
    });
  }

  /** Whether another connection is writing. */
  isLocked(): boolean {
    return this.db.isLocked();
  }

  /** Within `work`, a write that meets a lock fails at once. */
  withoutWaiting(work: () => void): void {
    this.db.withoutWaiting(work);
  }

  /** Like `read`, as one transaction that may write. */
  change(work: (prepare: Prepare) => void): void {
    this.db.write(work);
  }
}

/** Opens a database, creating it and its folder if need be. `:memory:` is a private, empty one. */
export function openStore(file: string): WritableStore {
  return new WritableStore(file);
}
