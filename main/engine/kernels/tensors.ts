/** An operand as PyTorch holds it. */
import { strideOf, type OperandName, type Storage } from '../../../core/model/operands.ts';
import { ELEMENT_BYTES, groupSizes, type ExactProblem } from '../../../core/model/problem.ts';
import { bytesOf } from '../checking/matrix.ts';

const DTYPES: Record<Storage['type'], string> = {
  fp64: 'float64',
  fp32: 'float32',
  tf32: 'float32',
  fp16: 'float16',
  bf16: 'bfloat16',
  fp8: 'float8_e4m3fn',
  int8: 'int8',
  int4: 'uint8',
  int32: 'int32',
};

const VECTORS: OperandName[] = ['bias', 'groupEnds'];

export interface TensorLayout {
  dtype: string;
  shape: number[];
  strides: number[];
}

export function tensorOf(name: OperandName, storage: Storage, problem: ExactProblem): TensorLayout {
  const { count, rows, columns, columnMajor, leading, type } = storage;
  const dtype = DTYPES[type];
  // No stride can step by half a byte.
  if (ELEMENT_BYTES[type] < 1) return { dtype, shape: [bytesOf(storage)], strides: [1] };
  if (VECTORS.includes(name)) return { dtype, shape: [rows], strides: [1] };
  // `_scaled_mm` wants a stride of 1 even along the single column of A's row scales.
  const step = name === 'scaleA' && problem.scaling === 'row' ? 1 : leading;
  const strides = columnMajor ? [1, step] : [step, 1];
  // Even a single group's B is a stack.
  const isPerGroup = name === 'b' || (name === 'scaleB' && problem.scaling !== 'tensor');
  const isStack = count > 1 || (isPerGroup && groupSizes(problem).length > 0);
  if (!isStack) return { dtype, shape: [rows, columns], strides };
  return { dtype, shape: [count, rows, columns], strides: [strideOf(storage), ...strides] };
}
