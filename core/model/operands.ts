/**
 * What a problem's operands are, and how they lie in memory. The layouts are those that cuBLASLt
 * and PyTorch take as they are.
 */
import type { ExactProblem } from './fields.ts';
import { groupSizes } from './groups.ts';
import {
  eachOperand,
  extentOf,
  LEADING,
  OPERANDS,
  OPERATIONS,
  type Extent,
  type Operand,
} from './operations.ts';
import {
  PRECISION_TRAITS,
  SCALE_BLOCK,
  type OutputType,
  type Precision,
  type Scaling,
} from './precisions.ts';

/** Every problem has the first three. */
export const OPERAND_NAMES = [...OPERANDS, 'bias', 'scaleA', 'scaleB', 'groupEnds'] as const;
export type OperandName = (typeof OPERAND_NAMES)[number];

/** Something for each operand that a problem has. */
export type ByOperand<T> = Record<Operand, T> & Partial<Record<OperandName, T>>;

export function operandEntries<T>(values: ByOperand<T>): [OperandName, T][] {
  return OPERAND_NAMES.flatMap((name): [OperandName, T][] => {
    const value = values[name];
    return value === undefined ? [] : [[name, value]];
  });
}

export function mapOperands<T, U>(
  values: ByOperand<T>,
  make: (value: T, name: OperandName) => U,
): ByOperand<U> {
  const entries = operandEntries(values).map(([name, value]) => [name, make(value, name)]);
  return Object.fromEntries(entries) as ByOperand<U>;
}

/** `count` matrices, which follow each other with no gap but their own padding. */
export interface Storage extends Extent {
  count: number;
  leading: number;
  type: Precision | OutputType;
}

/** Elements from one matrix of an operand to the next. */
export function strideOf({ rows, columns, columnMajor, leading }: Storage): number {
  return leading * (columnMajor ? columns : rows);
}

/** The rows and the columns of an input that share a scale. */
export type ScaleBlock = [rows: number, columns: number];

export const SCALE_BLOCKS: Record<Scaling, Record<'a' | 'b', ScaleBlock> | null> = {
  none: null,
  tensor: { a: [Infinity, Infinity], b: [Infinity, Infinity] },
  row: { a: [1, Infinity], b: [Infinity, 1] },
  block: { a: [1, SCALE_BLOCK], b: [SCALE_BLOCK, SCALE_BLOCK] },
};

/** The rows and the columns of an input's scales. */
export function scaleShape(rows: number, columns: number, block: ScaleBlock): [number, number] {
  return [Math.ceil(rows / block[0]) || 1, Math.ceil(columns / block[1]) || 1];
}

/** Each column of the scales of 128×128 blocks starts on a 16-byte boundary. */
const SCALES_PER_16_BYTES = 4;

/** FP32 and column-major. One scale for a whole tensor serves a whole batch, or all groups. */
function scalesOf(input: Storage, [blockRows, blockColumns]: ScaleBlock): Storage {
  const [rows, columns] = scaleShape(input.rows, input.columns, [blockRows, blockColumns]);
  const unit = blockRows === SCALE_BLOCK ? SCALES_PER_16_BYTES : 1;
  const leading = Math.ceil(rows / unit) * unit;
  const count = Math.min(blockRows, blockColumns) === Infinity ? 1 : input.count;
  return { count, rows, columns, columnMajor: true, leading, type: 'fp32' };
}

function vector(length: number, type: Storage['type']): Storage {
  return { count: 1, rows: length, columns: 1, columnMajor: true, leading: length, type };
}

/** The output's type, except that cuBLASLt adds a BF16 bias to an FP32 product of FP8 inputs. */
export function biasType({
  precision,
  outputType,
}: Pick<ExactProblem, 'precision' | 'outputType'>): OutputType {
  return PRECISION_TRAITS[precision].isScaled && outputType === 'fp32' ? 'bf16' : outputType;
}

export type Geometry = Omit<ExactProblem, 'cache' | 'transfers'>;

export function storageOf(problem: Geometry): ByOperand<Storage> {
  const { op, precision, outputType, batch, epilogue, scaling } = problem;
  const groups = groupSizes(problem).length;
  const answerType = OPERATIONS[op].answer === 'index' ? 'int32' : outputType;
  const { a, b, c } = eachOperand((name): Storage => ({
    ...extentOf(problem, name),
    count: name === 'b' && groups > 0 ? groups : batch,
    leading: problem[LEADING[name]],
    type: name === 'c' ? answerType : precision,
  }));
  const blocks = SCALE_BLOCKS[scaling];
  const biasLength = c.columnMajor ? c.rows : c.columns;
  return {
    ...{ a, b, c },
    ...(epilogue !== 'none' && { bias: vector(biasLength, biasType(problem)) }),
    ...(blocks && { scaleA: scalesOf(a, blocks.a), scaleB: scalesOf(b, blocks.b) }),
    ...(groups > 0 && { groupEnds: vector(groups, 'int32') }),
  };
}

/** What `groupEnds` holds: the row after each group's last. */
export function groupEnds(sizes: number[]): number[] {
  let end = 0;
  return sizes.map((size) => (end += size));
}
