/** Marks a SQLite file as this product's: "GEMM" in ASCII. */
export const APPLICATION_ID = 0x47454d4d;

/**
 * A database at version N has had the first N of these. Never change one that was released.
 * What is searched or matched on is a column; what is only ever read whole is JSON.
 */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    source TEXT NOT NULL,
    state TEXT NOT NULL,
    claim TEXT, -- names the lock of the process that is measuring it
    created_at TEXT,
    preset TEXT,
    group_id TEXT,
    device_name TEXT AS (environment ->> '$.device.name'),
    environment TEXT NOT NULL, -- JSON
    method TEXT, -- JSON
    credit TEXT,
    notes TEXT NOT NULL,
    tags TEXT NOT NULL, -- JSON
    planned_results INTEGER NOT NULL,
    ok_count INTEGER NOT NULL DEFAULT 0,
    wrong_count INTEGER NOT NULL DEFAULT 0,
    unsupported_count INTEGER NOT NULL DEFAULT 0,
    failed_count INTEGER NOT NULL DEFAULT 0,
    skipped_count INTEGER NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX runs_by_name ON runs (name);
  CREATE INDEX runs_by_date ON runs (created_at);

  -- Apart from runs, because a plan can be megabytes that a listing would have to step over.
  CREATE TABLE plans (
    run_id TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    plan TEXT NOT NULL -- JSON
  ) STRICT;

  CREATE TABLE results (
    run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    op TEXT NOT NULL,
    precision TEXT NOT NULL,
    output_type TEXT,
    m INTEGER NOT NULL,
    n INTEGER NOT NULL,
    k INTEGER NOT NULL,
    layout TEXT,
    storage_order TEXT,
    lda INTEGER,
    ldb INTEGER,
    ldc INTEGER,
    alpha REAL,
    beta REAL,
    cache TEXT,
    transfers INTEGER,
    kernel TEXT NOT NULL,
    status TEXT NOT NULL,
    reason TEXT,
    wrong_on_purpose INTEGER NOT NULL,
    time_ms REAL,
    time_low_ms REAL,
    time_high_ms REAL,
    rel_error REAL,
    precision_error REAL,
    details TEXT NOT NULL, -- JSON: sampling, check, sensors, sustained, config
    PRIMARY KEY (run_id, position)
  ) STRICT;
  CREATE INDEX results_by_problem ON results (m, n, k, op, precision);

  CREATE TRIGGER count_result AFTER INSERT ON results BEGIN
    UPDATE runs SET
      ok_count = ok_count + (new.status = 'ok'),
      wrong_count = wrong_count + (new.status = 'wrong'),
      unsupported_count = unsupported_count + (new.status = 'unsupported'),
      failed_count = failed_count + (new.status = 'failed'),
      skipped_count = skipped_count + (new.status = 'skipped')
    WHERE id = new.run_id;
  END;
  `,
];
