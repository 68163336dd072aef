/** A problem: its schemas, its key, its names and its cost. The tables behind it are exported too. */
import { z } from 'zod';
import {
  FIELD_NAMES,
  FIELDS,
  FIRST_FIELDS,
  LATER_FIELDS,
  STATED_FIELDS,
  type ExactProblem,
  type Field,
  type Problem,
  type StatedField,
} from './fields.ts';
import { groupSizes, isGroups } from './groups.ts';
import { SCALE_BLOCKS, scaleShape } from './operands.ts';
import { OPERATIONS, type Dimension, type Op, type Shape } from './operations.ts';
import { defaultOutputType, ELEMENT_BYTES, type Precision } from './precisions.ts';

export * from './fields.ts';
export * from './groups.ts';
export * from './operations.ts';
export * from './precisions.ts';

/** BLAS takes dimensions as 32-bit integers. */
export const MAX_DIMENSION = 2 ** 31 - 1;

export type FieldValue = Problem[Field];

/** Builds a problem in the order of the table. `valueOf` sees the fields before its own. */
export function problemFrom(valueOf: (field: Field, before: Problem) => unknown): Problem {
  const problem = {} as Problem;
  const values: Record<Field, unknown> = problem;
  for (const field of FIELD_NAMES) values[field] = valueOf(field, problem);
  return problem;
}

export function usualValue<F extends Field>(field: F, problem: Problem): ExactProblem[F] | null {
  const { usual } = FIELDS[field];
  return typeof usual === 'function' ? usual(problem) : usual;
}

/** Completes a problem with the defaults: FP32 GEMM, NN, column-major, tight, α = 1, β = 0, hot. */
export function exactProblem(given: Shape & Partial<Problem>): ExactProblem {
  return problemFrom((field, before) => given[field] ?? usualValue(field, before)) as ExactProblem;
}

/** Someone else's problem: whatever is not given is unknown. */
export function statedProblem(given: Pick<Problem, StatedField> & Partial<Problem>): Problem {
  return problemFrom((field) => given[field] ?? null);
}

export function isStated(field: Field): boolean {
  return STATED_FIELDS.some((stated) => stated === field);
}

export function suits(field: Field, op: Op): boolean {
  return FIELDS[field].suits?.(OPERATIONS[op]) ?? true;
}

/** Whether a problem in this precision can have the value. */
export function goesWith<F extends Field>(
  field: F,
  value: ExactProblem[F],
  precision: Precision,
): boolean {
  const traits = FIELDS[field];
  return value === traits.usual || (traits.goesWith?.(value, precision) ?? true);
}

/**
 * A later field in data that is older than it. Only the lab states all the first fields, and what
 * it measured then had the default.
 */
export function olderValue(field: Field, before: Problem): FieldValue {
  const isOurs = FIRST_FIELDS.every((first) => before[first] !== null);
  return isOurs ? usualValue(field, before) : null;
}

const SCHEMAS = {
  count: z.int().min(1).max(MAX_DIMENSION),
  number: z.number(),
  switch: z.boolean(),
  groups: z.string().refine(isGroups, 'expected none, a count, or rows such as 40,0,7'),
};

function schemaOf(isKnown: (field: Field) => boolean): z.ZodType {
  const fields = FIELD_NAMES.map((field) => {
    const { values } = FIELDS[field];
    const known = typeof values === 'string' ? SCHEMAS[values] : z.enum(values);
    const schema = isKnown(field) ? known : known.nullable();
    return [field, FIRST_FIELDS.includes(field) ? schema : schema.optional()] as const;
  });
  return z
    .object(Object.fromEntries(fields))
    .transform((given) =>
      problemFrom((field, before) => (field in given ? given[field] : olderValue(field, before))),
    );
}

export const exactProblemSchema = schemaOf(() => true) as z.ZodType<ExactProblem>;
export const problemSchema = schemaOf(isStated) as z.ZodType<Problem>;

function matchedValue<F extends Field>(field: F, value: ExactProblem[F]): FieldValue {
  const { matchBy } = FIELDS[field];
  return matchBy === 'nothing' ? null : (matchBy?.(value) ?? value);
}

const PRESUMED = new Set(LATER_FIELDS);

/** Null if the field is unknown, and could have any value. */
export function presumedValue(field: Field, problem: Problem): FieldValue {
  return problem[field] ?? (PRESUMED.has(field) ? usualValue(field, problem) : null);
}

/** Whether it has no batch, groups or other later field. */
export function isPlain(problem: Problem): boolean {
  return LATER_FIELDS.every((field) => fieldLabel(field, problem) === '');
}

/** Equal for problems that are the same work in all but the ignored fields. */
export function problemKey(problem: Problem, ignored: readonly Field[] = []): string {
  return FIELD_NAMES.map((field) => {
    const value = presumedValue(field, problem);
    return value === null || ignored.includes(field) ? null : matchedValue(field, value);
  }).join();
}

/** Empty if the field is unknown or has its default. */
export function fieldLabel(field: Field, problem: Problem): string {
  const value = problem[field];
  const usual = usualValue(field, problem);
  return value === null || usual === null || value === usual ? '' : labelOf(field, value, usual);
}

function labelOf<F extends Field>(
  field: F,
  value: ExactProblem[F],
  usual: ExactProblem[F],
): string {
  return FIELDS[field].label?.(value, usual) ?? '';
}

/** A size as `--sizes` takes it: `4096` for a cube, else its dimensions joined by `×`. */
export function shapeLabel(problem: Shape & { op: Op }): string {
  const lengths = OPERATIONS[problem.op].dimensions.map((dimension) => problem[dimension]);
  const isCube = lengths.length === 3 && lengths.every((length) => length === problem.m);
  return isCube ? String(problem.m) : lengths.join('×');
}

/** A new field does not compile until the counts below take it, or it is named as changing neither. */
type Counted =
  StatedField | 'outputType' | 'order' | 'beta' | 'batch' | 'groups' | 'epilogue' | 'scaling';
type Free = 'layout' | 'lda' | 'ldb' | 'ldc' | 'alpha' | 'cache' | 'transfers' | 'accumulate';
type Only<Fields extends Counted> = Pick<Problem, Fields>;
type Cost = Only<Exclude<Field, Free>>;

/** Arithmetic operations in one call. A multiply-add counts as two; scales and epilogues as none. */
export function flopCount({ op, m, n, k, batch }: Shape & { op: Op } & Partial<Cost>): number {
  return OPERATIONS[op].inputs.length * m * n * k * (batch ?? 1);
}

/** The FP32 scales of one A and of one B. */
function scaleCounts({ m, n, k, scaling }: Cost): Record<'a' | 'b', number> {
  const blocks = SCALE_BLOCKS[scaling ?? 'none'];
  if (!blocks) return { a: 0, b: 0 };
  const count = ([rows, columns]: [number, number]): number => rows * columns;
  return { a: count(scaleShape(m, k, blocks.a)), b: count(scaleShape(k, n, blocks.b)) };
}

/** The fewest bytes that one call moves: each input read once and each output written once. */
export function byteCount(problem: Cost): number {
  const { op, precision, outputType, m, n, order, beta, batch, epilogue } = problem;
  const { operands, inputs } = OPERATIONS[op];
  // A scalar is not counted.
  const elements = ([down, across]: Dimension[]): number =>
    down ? problem[down] * (across ? problem[across] : 1) : 0;
  const scales = scaleCounts(problem);
  const inputBytes = (name: 'a' | 'b'): number =>
    inputs.includes(name)
      ? elements(operands[name]) * ELEMENT_BYTES[precision] + scales[name] * ELEMENT_BYTES.fp32
      : 0;
  // An empty group reads no weights.
  const weights = Math.max(1, groupSizes(problem).filter((rows) => rows > 0).length);
  const outputBytes = ELEMENT_BYTES[outputType ?? defaultOutputType(precision)];
  const written = elements(operands.c) * (beta === null || beta === 0 ? 1 : 2);
  const bias = (epilogue ?? 'none') === 'none' ? 0 : order === 'row' ? n : m;
  const ofOneProduct = inputBytes('a') + weights * inputBytes('b') + written * outputBytes;
  return (batch ?? 1) * ofOneProduct + bias * outputBytes;
}

/** The bytes that a cache would have to hold. C counts once, even where it is read and written. */
export function footprintBytes(problem: Cost): number {
  return byteCount({ ...problem, beta: 0 });
}
