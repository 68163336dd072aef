/** Runs and results as the tables hold them. */
import type { ZodType } from 'zod';
import { snakeCase } from '../core/model/format.ts';
import { namedDevice } from '../core/model/machine.ts';
import {
  FIELD_NAMES,
  FIELDS,
  LATER_FIELDS,
  problemFrom,
  type Field,
  type FieldTable,
} from '../core/model/problem.ts';
import {
  makeResult,
  resultSchema,
  STATUSES,
  type Result,
  type Status,
} from '../core/model/result.ts';
import { runSchema, type Run, type RunSummary } from '../core/model/run.ts';
import type { Migrated } from './migrations.ts';

/** Column names by field name, from which both the SELECT and the INSERT are written. */
type Columns = Record<string, string>;

function columnsOf(fields: string[]): Columns {
  return Object.fromEntries(fields.map((field) => [field, snakeCase(field)]));
}

function selectFrom(table: string, columns: Columns): string {
  const aliased = Object.entries(columns).map(([field, column]) => `${column} AS "${field}"`);
  return `SELECT ${aliased.join(', ')} FROM ${table}`;
}

function insertInto(
  table: string,
  columns: Columns,
  parameterOf = (field: string) => `@${field}`,
): string {
  const parameters = Object.keys(columns).map(parameterOf);
  return `INSERT INTO ${table} (${Object.values(columns).join(', ')}) VALUES (${parameters.join(', ')})`;
}

const RUN_COLUMNS = columnsOf([...runSchema.keyof().options, 'claim']);
const COUNT_COLUMNS = Object.fromEntries(STATUSES.map((status) => [status, `${status}_count`]));
/** The fields of a result that are columns as they are, and those that are kept together as JSON. */
const LABELS = ['kernel', 'status', 'reason'] as const;
const FIGURES = ['timeMs', 'timeLowMs', 'timeHighMs', 'relError', 'precisionError'] as const;
const PLAIN = [...LABELS, ...FIGURES];
const DETAILS = resultSchema.keyof().exclude([...PLAIN, 'problem', 'wrongOnPurpose']);

type FieldColumn = FieldTable[Field]['column'];

/** `order` is a keyword of SQL. */
function columnOf(field: Field): Migrated<FieldColumn | 'storage_order'> {
  const column = FIELDS[field].column as FieldColumn;
  return column === 'order' ? 'storage_order' : column;
}

const RESULT_COLUMNS = {
  ...Object.fromEntries(FIELD_NAMES.map((field) => [field, columnOf(field)])),
  ...columnsOf([...PLAIN, 'wrongOnPurpose', 'details']),
};

export const SELECT_RUNS = selectFrom('runs', {
  ...RUN_COLUMNS,
  ...COUNT_COLUMNS,
  trashed: 'trashed',
});
export const INSERT_RUN = insertInto('runs', { ...RUN_COLUMNS, ...columnsOf(['searchText']) });
export const EDIT_RUN = `
  UPDATE runs SET name = @name, notes = @notes, tags = @tags, environment = @environment,
    search_text = @searchText
  WHERE id = @id`;
export const PROBLEM_COLUMNS = FIELD_NAMES.map(columnOf).join(', ');
/** The SQL for `!isPlain(problem)`. */
export const IS_NOT_PLAIN = LATER_FIELDS.map(
  (field) => `${columnOf(field)} != '${String(FIELDS[field].usual)}'`,
).join(' OR ');
export const SELECT_RESULTS = selectFrom('results', RESULT_COLUMNS);
/** Binds by place, which costs a large import far less than by name: see `resultToValues`. */
export const INSERT_RESULT = insertInto(
  'results',
  { ...columnsOf(['runId', 'position']), ...RESULT_COLUMNS },
  () => '?',
);
const COUNT_INCREASES = Object.entries(COUNT_COLUMNS).map(
  ([status, column]) => `${column} = ${column} + @${status}`,
);
export const ADD_TO_COUNTS = `UPDATE runs SET ${COUNT_INCREASES.join(', ')} WHERE id = @runId`;

type NewRunRow = Omit<Run, 'environment' | 'method' | 'tags'> & {
  tags: string;
  environment: string;
  method: string | null;
  claim: string | null;
};
export type RunRow = NewRunRow & Record<Status | 'trashed', number>;

type SqlValue = string | number | null;
export type ResultRow = Record<Field | 'wrongOnPurpose', SqlValue> &
  Pick<Result, (typeof PLAIN)[number]> & { details: string };

function searchTextOf({ id, name, environment, preset, tags, notes, credit }: Run): string {
  const { device, target } = environment;
  const parts = [id, name, device.name, preset, ...tags, notes, credit];
  if (target) parts.push(target.name, target.address);
  return parts
    .join(' ')
    .replace(/\p{Cc}/gu, ' ')
    .toLowerCase();
}

export function runToRow(run: Run, claim: string | null): NewRunRow & { searchText: string } {
  const method = run.method && JSON.stringify(run.method);
  const tags = JSON.stringify(run.tags);
  const environment = JSON.stringify(run.environment);
  return { ...run, environment, method, tags, claim, searchText: searchTextOf(run) };
}

const recordsSchema = runSchema.pick({ environment: true, method: true, tags: true });
type Records = Pick<Run, 'environment' | 'method' | 'tags'>;
const UNKNOWN_RECORDS: Records = {
  environment: {
    device: namedDevice({ kind: null, name: null }),
    driver: null,
    libraries: {},
    cpu: null,
    host: null,
    os: null,
    appVersion: null,
  },
  method: null,
  tags: [],
};

/** Null if any of the JSON columns does not hold what it should. */
function recordsOf(row: RunRow): Records | null {
  const [environment, method, tags] = [row.environment, row.method ?? 'null', row.tags].map(jsonIn);
  const records = { environment, method, tags };
  const isSound = tags !== undefined && recordsSchema.safeParse(records).success;
  return isSound ? (records as Records) : null;
}

/** Undefined if it is not JSON. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Null if it is not JSON of the schema's shape. */
export function soundJsonIn<T>(text: string, schema: ZodType<T>): T | null {
  const value = jsonIn(text);
  return schema.safeParse(value).success ? (value as T) : null;
}

export type StoredRun = Run & Pick<RunSummary, 'damaged'>;

/** A damaged run can still be listed and deleted, by what its plain columns say. */
export function rowToRun(row: RunRow): StoredRun {
  const { claim, trashed, ok, wrong, unsupported, failed, skipped, ...run } = row;
  return { ...run, ...(recordsOf(row) ?? { ...UNKNOWN_RECORDS, damaged: true }) };
}

export function rowToCounts(row: RunRow): Record<Status, number> {
  const { ok, wrong, unsupported, failed, skipped } = row;
  return { ok, wrong, unsupported, failed, skipped };
}

/** In the order of `RESULT_COLUMNS`. */
export function resultToValues(result: Result): SqlValue[] {
  const fields = FIELD_NAMES.map((field) => result.problem[field]);
  // What is unknown is left out, and most imported results know none of it.
  const details: Record<string, unknown> = {};
  for (const name of DETAILS.options) details[name] = result[name] ?? undefined;
  return [
    ...fields.map((value) => (typeof value === 'boolean' ? Number(value) : value)),
    ...PLAIN.map((name) => result[name]),
    Number(result.wrongOnPurpose),
    JSON.stringify(details),
  ];
}

export function rowToResult(row: ResultRow): Result {
  const { kernel, status, reason, timeMs, timeLowMs, timeHighMs, relError, precisionError } = row;
  const isSwitch = (field: Field): boolean =>
    FIELDS[field].values === 'switch' && row[field] !== null;
  return makeResult({
    problem: problemFrom((field) => (isSwitch(field) ? row[field] === 1 : row[field])),
    ...{ kernel, status, reason, timeMs, timeLowMs, timeHighMs, relError, precisionError },
    wrongOnPurpose: row.wrongOnPurpose === 1,
    ...(JSON.parse(row.details) as Partial<Result>),
  });
}
