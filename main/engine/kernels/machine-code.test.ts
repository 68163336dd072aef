/** With no GPU: each of our kernels compiles for the cards that it claims, into the right code. */
import { describe, expect, test } from 'vitest';
import { problemLabel } from '../../../core/model/format.ts';
import { exactProblem, LAYOUTS } from '../../../core/model/problem.ts';
import { findBinaryTools, resourcesOf } from '../../../tests/support/resource-usage.ts';
import { testNeeding } from '../../../tests/support/skip.ts';
import { architectureOf, compile } from '../compiler.ts';
import { cudaFit } from '../discovery/cuda-versions.ts';
import { findHeaders } from '../discovery/headers.ts';
import { openNvrtc } from '../discovery/libraries.ts';
import { includeFolders, installPrefixes, libraryFolders } from '../discovery/places.ts';
import { countInstructions, disassemble } from '../inspection/machine-code.ts';
import { callOf } from './call.ts';
import { KERNELS } from './index.ts';
import { Unsupported } from './kernel.ts';
import { COPY_PROGRAM } from './libraries/copy-matrix.ts';
import { POINTERS_PROGRAM } from './libraries/cublas-grouped.ts';
import { epilogueProgram } from './libraries/separate-epilogue.ts';

const KIB = 1024;
const CARDS = [
  { computeCapability: 61, processors: 28, sharedBytes: 48 * KIB }, // GTX 1080 Ti
  { computeCapability: 70, processors: 80, sharedBytes: 96 * KIB }, // V100
  { computeCapability: 75, processors: 40, sharedBytes: 64 * KIB }, // T4
  { computeCapability: 80, processors: 108, sharedBytes: 163 * KIB }, // A100
  { computeCapability: 86, processors: 82, sharedBytes: 99 * KIB }, // RTX 3090
  { computeCapability: 89, processors: 128, sharedBytes: 99 * KIB }, // RTX 4090
  { computeCapability: 90, processors: 132, sharedBytes: 227 * KIB }, // H100
  { computeCapability: 120, processors: 170, sharedBytes: 99 * KIB }, // RTX 5090
];

const fma = ({ precision }) => (precision === 'fp64' ? 'DFMA' : 'FFMA');
const add = ({ precision }) => (precision === 'fp64' ? 'DADD' : 'FADD');
const tensor = ({ precision }) =>
  ({ fp64: 'DMMA', int8: 'IMMA', int4: 'IMMA' })[precision] ?? 'HMMA';

const warpgroup = ({ precision }) => ({ fp8: 'QGMMA', int8: 'IGMMA' })[precision] ?? 'HGMMA';

function mmaInstructions(call, { computeCapability }) {
  const aligned = call.lda % 32 === 0;
  return [
    tensor(call),
    ...(computeCapability >= 75 && call.precision !== 'fp64' ? ['LDSM'] : []),
    ...(computeCapability >= 80 && aligned ? ['LDGSTS'] : []),
  ];
}

function labInstructions(call) {
  if (call.op === 'rowsum') return [`${add(call)}|${fma(call)}`];
  const fullWidth = call.precision === 'fp32';
  return [fullWidth ? fma(call) : `${warpgroup(call)}|${tensor(call)}|${fma(call)}`];
}

/** The instructions that each kernel is about. Every variant must have them all. */
const INSTRUCTIONS = {
  'naive-fma': (call) => [fma(call)],
  'shared-tile': (call) => [fma(call), 'LDS'],
  'register-tile': (call) => [fma(call), 'LDS'],
  wmma: (call) => [tensor(call)],
  'wmma-ptx': () => ['HMMA'],
  mma: mmaInstructions,
  wgmma: (call) => [warpgroup(call), 'UTMALDG'],
  'split-fp32': () => ['HGMMA', 'FADD'],
  skinny: (call) => [fma(call)],
  lab: labInstructions,
  'rowsum-naive': (call) => [add(call)],
  'rowsum-register': (call) => [add(call)],
  'rowsum-racy': (call) => [add(call)],
  'rowsum-atomic': (call) => [add(call), 'REDG?|ATOMG?'],
  'rowsum-tiled': (call) => [add(call), 'LDS'],
};

// Shapes choose the tiles, and the ways of loading.
const SHAPES = [
  { m: 4096, n: 4096, k: 4096 },
  { m: 2047, n: 2047, k: 2046 },
  { m: 512, n: 512, k: 512 },
];
const NARROW = { m: 100_000, n: 5, k: 512 };

function rotated(list, by) {
  return list.map((_, index) => list[(index + by) % list.length]);
}

/** The first problem that the kernel takes on this card. `turn` varies its shape and layout. */
function caseOf(kernel, card, op, precision, turn) {
  const layouts = { gemm: LAYOUTS, gemv: ['NN', 'TN'], rowsum: ['NN'] }[op];
  const narrowOutput = op === 'gemm' && ['fp16', 'bf16'].includes(precision) && turn % 5 >= 3;
  for (const shape of [...rotated(SHAPES, turn), NARROW]) {
    for (const layout of rotated(layouts, turn)) {
      const problem = exactProblem({
        op,
        precision,
        layout,
        ...shape,
        ...{ gemv: { n: 1 }, rowsum: { k: 1 } }[op],
        ...(narrowOutput && { outputType: precision }),
      });
      try {
        return { card, problem, variants: kernel.variants(callOf(problem), card) };
      } catch (error) {
        if (!(error instanceof Unsupported)) throw error;
      }
    }
  }
  return undefined;
}

/**
 * The full product would take an hour. So each precision is built for the oldest card that takes
 * it, and each other card gets the next kind of work in turn.
 */
function planOf(kernel) {
  const { leastCapability = 0, mostCapability = Infinity, ops, precisions } = kernel;
  const cards = CARDS.filter(
    ({ computeCapability }) =>
      computeCapability >= leastCapability && computeCapability <= mostCapability,
  );
  const firstOf = (choices, build) => choices.map(build).find(Boolean);
  const oldest = precisions.map((precision, turn) =>
    firstOf(cards, (card) => caseOf(kernel, card, ops[0], precision, turn)),
  );
  const others = cards.filter((card) => !oldest.some((each) => each?.card === card));
  const spread = others.map((card, index) => {
    const op = rotated(ops, index)[0];
    const turn = precisions.length + index;
    return firstOf(rotated(precisions, index), (each) => caseOf(kernel, card, op, each, turn));
  });
  return [...oldest, ...spread];
}

/** The dynamic shared memory that a variant asks for, by function. */
function launchSharedBytes(variant) {
  const asked = new Map();
  function find(program, name, sharedBytes = 0) {
    asked.set(name, sharedBytes);
    return { blocksPerProcessor: () => 1, residentClusters: () => 1 };
  }
  variant.bind({ find, scratch: 0n, device: {} });
  return asked;
}

const prefixes = installPrefixes(process.env);
const nvrtc = openNvrtc(libraryFolders(prefixes), cudaFit(null, CARDS[0].computeCapability));
const headers = findHeaders(includeFolders(prefixes), nvrtc.version, '');
const tools = findBinaryTools(prefixes);

/** `lab` borrows other kernels' variants, and names the base. */
function needsHeaders(kernel, { config }) {
  return (KERNELS.find(({ name }) => name === config.kernel) ?? kernel).needsHeaders;
}

function testFor(kernel, { variants }) {
  const wantsHeaders = variants.some((variant) => needsHeaders(kernel, variant));
  if (!nvrtc.found) return testNeeding('NVRTC 12', false);
  if (wantsHeaders && !headers.status.found) return testNeeding('CUDA headers', false);
  return testNeeding('cuobjdump and nvdisasm', tools);
}

async function inspect(program, card, folders) {
  const cubin = await compile(program, {
    architecture: architectureOf(card.computeCapability),
    includeFolders: folders,
  });
  const sass = await disassemble(tools, cubin);
  return {
    functions: await resourcesOf(tools, cubin, card.computeCapability),
    opcodes: [...countInstructions(sass).keys()],
    sass,
  };
}

async function checkVariant(kernel, { card, problem }, variant) {
  const what = JSON.stringify(variant.config);
  const folders = needsHeaders(kernel, variant) ? headers.folders : [];
  const built = await Promise.all(variant.programs.map((each) => inspect(each, card, folders)));

  const opcodes = built.flatMap((each) => each.opcodes);
  for (const wanted of INSTRUCTIONS[kernel.name](callOf(problem), card)) {
    expect(opcodes, what).toContainEqual(expect.stringMatching(`^(${wanted})$`));
  }
  const isTrueFp32 = problem.precision === 'fp32' && kernel.name !== 'split-fp32';
  if (isTrueFp32) expect(opcodes.join(), what).not.toContain('MMA');

  const functions = built.flatMap((each) => each.functions);
  const asked = launchSharedBytes(variant);
  expect(functions.map(({ name }) => name)).toEqual(expect.arrayContaining([...asked.keys()]));
  for (const { name, localBytes, staticSharedBytes } of functions) {
    expect(localBytes, `local memory of ${name} ${what}`).toBe(0);
    const sharedBytes = staticSharedBytes + (asked.get(name) ?? 0);
    expect(sharedBytes, `shared memory of ${name} ${what}`).toBeLessThanOrEqual(card.sharedBytes);
  }
}

for (const kernel of KERNELS.filter((each) => each.deviceKind === 'cuda' && !each.library)) {
  describe(kernel.name, { concurrent: true }, () => {
    const plan = planOf(kernel);

    test('names its instructions, and has work for every card and precision that it claims', () => {
      expect(INSTRUCTIONS).toHaveProperty([kernel.name]);
      expect(plan).not.toContain(undefined);
    });

    for (const each of plan.filter(Boolean)) {
      const name = `${architectureOf(each.card.computeCapability)}, ${problemLabel(each.problem)}`;
      testFor(kernel, each)(`${name}: has them, spills nothing and fits the card`, async () => {
        expect(each.variants).not.toHaveLength(0);
        for (const variant of each.variants) await checkVariant(kernel, each, variant);
      });
    }
  });
}

const LINEAR = { m: 4096, n: 4096, k: 4096, order: 'row', layout: 'NT' };
const FP8 = { precision: 'fp8', outputType: 'bf16' };

// The likeliest variant of a large problem has the largest tile, and the fewest registers to spare.
describe.for([
  [61, { precision: 'fp32', groups: '8', epilogue: 'bias+gelu' }],
  [75, { precision: 'fp16', batch: 4, epilogue: 'bias+gelu', outputType: 'fp16' }],
  [80, { precision: 'fp32', batch: 4, epilogue: 'bias+relu' }],
  [80, { precision: 'bf16', groups: '8', epilogue: 'bias+gelu' }],
  [90, { precision: 'bf16', groups: '8', epilogue: 'bias+gelu' }],
  [90, { precision: 'fp16', beta: 2 }],
  [90, { precision: 'fp16', beta: 2, epilogue: 'bias+gelu' }],
  [90, { precision: 'bf16', beta: 1, outputType: 'bf16' }],
  [90, { ...FP8, groups: '8', scaling: 'block' }],
  [90, { ...FP8, scaling: 'row', epilogue: 'bias' }],
  [90, { ...FP8, m: 64, n: 33_791, scaling: 'row', accumulate: 'fast', epilogue: 'bias+gelu' }],
])('lab on compute capability %i with %j', { concurrent: true }, ([capability, fields]) => {
  const lab = KERNELS.find(({ name }) => name === 'lab');
  const card = CARDS.find(({ computeCapability }) => computeCapability === capability);
  const problem = exactProblem({ ...LINEAR, ...fields });
  const variants = lab.variants(callOf(problem), card);
  testFor(lab, { variants })('has its instructions, spills nothing and fits the card', async () => {
    await checkVariant(lab, { card, problem }, variants[0]);
  });
});

// A division starts with MUFU.RCP, and takes about a tenth of a microsecond.
describe.for([
  ['repack.cu', 'its wait and its first load', /ACQBULK.*?LDG/s, { m: 1023, n: 1023, k: 1023 }],
  ['reduce.cu', 'its wait and its first load', /ACQBULK.*?LDG/s, { m: 512, n: 16, k: 50_000 }],
  ['wgmma.cu', 'its products and its stores', /HGMMA.*?EXIT/s, { m: 512, n: 512, k: 512 }],
])('in a small problem, %s', { concurrent: true }, ([file, ends, between, shape]) => {
  const lab = KERNELS.find(({ name }) => name === 'lab');
  const card = CARDS.find(({ computeCapability }) => computeCapability === 90);
  const variants = lab.variants(callOf(exactProblem({ ...shape, precision: 'fp16' })), card);
  testFor(lab, { variants })(`does not divide between ${ends}`, async () => {
    const program = variants[0].programs.find((each) => each.file === file);
    const { sass } = await inspect(program, card, []);
    expect(sass).toContain('MUFU.RCP');
    expect(sass.match(between)[0]).not.toContain('MUFU.RCP');
  });
});

testFor(null, { variants: [] })('the padding copy compiles for every element size', async () => {
  const { functions } = await inspect(COPY_PROGRAM, CARDS[0], []);
  const names = functions.map(({ name }) => name);
  expect(names.toSorted()).toEqual(['copy_1', 'copy_2', 'copy_4', 'copy_8']);
});

testFor(null, { variants: [] })("the libraries' helpers compile for the oldest card", async () => {
  const epilogues = [
    { precision: 'fp64', epilogue: 'bias+gelu' },
    { precision: 'fp8', scaling: 'row', epilogue: 'bias+relu' },
  ].map((rest) => epilogueProgram(callOf(exactProblem({ m: 8, n: 8, k: 8, ...rest }))));
  for (const program of [...epilogues, POINTERS_PROGRAM]) {
    expect((await inspect(program, CARDS[0], [])).functions).toHaveLength(1);
  }
});
