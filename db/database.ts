/** Opens a database and brings it up to date, having first made sure that it may be written to. */
import { accessSync, constants, existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import Database from 'better-sqlite3';
import { codeOf, DAMAGED, explainingFailures, NOT_A_DATABASE, unusable } from './failures.ts';
import { APPLICATION_ID, MIGRATIONS } from './migrations.ts';

export const IN_MEMORY = ':memory:';

const BUSY_TIMEOUT_MS = 15_000;
const RETRY_MS = 10;
const SMALLEST_DATABASE_BYTES = 512;
/** A larger file would delay every start. Its damage is reported when a query meets it. */
const CHECKED_UP_TO_BYTES = 16 * 2 ** 20;

/** The schema's version, 0 for a new database. Refuses one that this version must not touch. */
function schemaVersion(db: Database.Database, file: string): number {
  // One statement sees one state, even while another process is creating the schema.
  const [applicationId, version, objects] = db
    .prepare(
      `SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
       FROM pragma_application_id, pragma_user_version`,
    )
    .raw()
    .get() as [number, number, number];
  if (applicationId === 0 && version === 0 && objects === 0) return 0;
  if (applicationId !== APPLICATION_ID) {
    throw unusable(file, 'it belongs to another program; choose another file');
  }
  if (version > MIGRATIONS.length) {
    throw unusable(file, 'a newer version of GEMM Lab wrote it; upgrade, or choose another file');
  }
  return version;
}

/** Looks through a read-only connection, since merely closing a writable one can change a file. */
function inspect(file: string): void {
  const stats = statSync(file);
  if (stats.isDirectory()) throw unusable(file, 'it is a folder, not a file');
  const tooShort = stats.size > 0 && stats.size < SMALLEST_DATABASE_BYTES;
  if (!stats.isFile() || tooShort) throw unusable(file, NOT_A_DATABASE);
  accessSync(file, constants.R_OK | constants.W_OK);
  if (stats.size === 0) return;

  const db = new Database(resolve(file), { readonly: true, timeout: BUSY_TIMEOUT_MS });
  try {
    const outdated = schemaVersion(db, file) < MIGRATIONS.length;
    const checked = outdated || stats.size <= CHECKED_UP_TO_BYTES;
    if (checked && db.pragma('quick_check(1)', { simple: true }) !== 'ok')
      throw unusable(file, DAMAGED);
  } finally {
    db.close();
  }
}

/** Creates folders one by one: a recursive `mkdirSync` never returns under /proc. */
function createFolder(folder: string): void {
  if (existsSync(folder)) return;
  if (dirname(folder) !== folder) createFolder(dirname(folder));
  try {
    mkdirSync(folder);
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
}

function checkPath(file: string): void {
  const folder = dirname(resolve(file));
  createFolder(folder);
  if (statSync(file, { throwIfNoEntry: false })) inspect(file);
  accessSync(`${folder}/`, constants.W_OK);
}

/** When two processes switch to WAL at once, SQLite fails one of them instead of making it wait. */
function switchToWal(db: Database.Database): void {
  const deadline = Date.now() + BUSY_TIMEOUT_MS;
  for (;;) {
    try {
      db.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      if (!codeOf(error).startsWith('SQLITE_BUSY') || Date.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
    }
  }
}

function migrate(db: Database.Database, file: string): void {
  if (schemaVersion(db, file) === MIGRATIONS.length) return;
  db.transaction(() => {
    // Read again under the write lock: another process may have been first.
    for (const migration of MIGRATIONS.slice(schemaVersion(db, file))) db.exec(migration);
    db.pragma(`application_id = ${String(APPLICATION_ID)}`);
    db.pragma(`user_version = ${String(MIGRATIONS.length)}`);
  }).immediate();
}

export function openDatabase(file: string): Database.Database {
  return explainingFailures(file, () => {
    if (file === '') throw unusable('""', 'its name is empty');
    if (file !== IN_MEMORY) checkPath(file);
    const db = new Database(file === IN_MEMORY ? file : resolve(file), {
      timeout: BUSY_TIMEOUT_MS,
    });
    try {
      switchToWal(db);
      db.pragma('synchronous = NORMAL');
      db.pragma('foreign_keys = ON');
      migrate(db, file);
      return db;
    } catch (error) {
      db.close();
      throw error;
    }
  });
}
