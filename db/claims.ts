import { randomUUID } from 'node:crypto';
import { existsSync, realpathSync, rmSync } from 'node:fs';
import Database from 'better-sqlite3';
import { IN_MEMORY } from './database.ts';
import { codeOf } from './failures.ts';

const CLAIM_FORMAT = /^[0-9a-f-]{36}$/;

/**
 * Tells whether the process that claimed a run is still there.
 *
 * A claim is an empty file beside the database, on which SQLite holds the operating system's lock.
 * The lock ends with its process, however that ends, and unlike a process id it is never reused
 * and means the same in every container.
 */
export class Claims {
  readonly #databasePath: string | null;
  readonly #held = new Map<string, Database.Database>();

  constructor(databaseFile: string) {
    this.#databasePath = databaseFile === IN_MEMORY ? null : realpathSync(databaseFile);
  }

  /** Returns the name of a new claim, held until it is released. */
  take(): string {
    const claim = randomUUID();
    const lock = new Database(this.#pathOf(claim) ?? IN_MEMORY);
    this.#held.set(claim, lock);
    try {
      lock.pragma('journal_mode = MEMORY');
      lock.exec('BEGIN EXCLUSIVE');
    } catch (error) {
      this.release(claim);
      throw error;
    }
    return claim;
  }

  isLive(claim: string | null): boolean {
    if (claim === null) return false;
    if (this.#held.has(claim)) return true;
    const path = this.#pathOf(claim);
    if (path === null || !existsSync(path)) return false;
    let probe: Database.Database | undefined;
    try {
      probe = new Database(path, { readonly: true, timeout: 0 });
      probe.pragma('schema_version');
      return false;
    } catch (error) {
      if (codeOf(error).startsWith('SQLITE_BUSY')) return true;
      if (!existsSync(path)) return false;
      throw error;
    } finally {
      probe?.close();
    }
  }

  /** Ends a claim of this process, or clears away one whose process is gone. */
  release(claim: string | null): void {
    if (claim === null) return;
    this.#held.get(claim)?.close();
    this.#held.delete(claim);
    const path = this.#pathOf(claim);
    if (path !== null) rmSync(path, { force: true });
  }

  /** A database may come from someone else, so a claim read from it must not steer the path. */
  #pathOf(claim: string): string | null {
    if (this.#databasePath === null || !CLAIM_FORMAT.test(claim)) return null;
    return `${this.#databasePath}-claim-${claim}`;
  }
}
