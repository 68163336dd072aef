import { describe, expect, test } from 'vitest';
import { cardKey, findDatasheet } from '../hardware/datasheets.ts';
import { architectureName, ratePerSmClock, tensorCorePrecisions } from '../hardware/rates.ts';
import { detailedResult, H100, sampleResult, sampleRun } from '../model/runs.fixture.ts';
import { rateResults } from './metrics.ts';

const rate = (result, run = sampleRun()) => rateResults(run, [result])[0];
const atTflops = (tflops, problem, given) =>
  sampleResult((2 * 4096 ** 3) / tflops / 1e9, problem, given);
const byName = (name) =>
  sampleRun(
    { source: 'imported' },
    { id: null, name, computeCapability: null, processors: null, cacheBytes: null },
  );
const sensors = (given) => ({
  sensors: { ...detailedResult().sensors, throttleReasons: [], ...given },
});
const asum = (bytes, gbs, given) =>
  sampleResult(bytes / gbs / 1e6, { op: 'asum', m: bytes / 4, n: 1, k: 1, ...given });

test('2mnk does not overflow at 1024³', () => {
  const rated = rate(sampleResult(1, { m: 1024, n: 1024, k: 1024 }));
  expect(rated.gflops).toBeCloseTo(2147.483648, 6);
  expect(rated.gbs).toBeCloseTo(12.582912, 6);
});

test('a result that is not ok gets no figure, even if it has a time', () => {
  expect(rate(sampleResult(1, {}, { status: 'wrong' }))).toMatchObject({
    gflops: null,
    speedup: null,
    abovePeak: false,
  });
});

describe('peaks', () => {
  test("split-fp32 is rated against the Tensor Cores' peak, and true FP32 is not", () => {
    const split = rate(atTflops(200, {}, { kernel: 'split-fp32' }));
    const half = rate(atTflops(200, { precision: 'fp16' }));
    expect(split.abovePeak).toBe(false);
    expect(split.shareOfPeak).toBe(half.shareOfPeak);
    expect(split.shareOfRatedPeak).toBe(half.shareOfRatedPeak);
    expect(rate(atTflops(200, {}, { kernel: 'lab' })).abovePeak).toBe(true);
  });

  test('boost is not above peak, but a T4 at 13.9 TFLOP/s is', () => {
    expect(rate(atTflops(12.1), byName('Nvidia 1080Ti')).abovePeak).toBe(false);
    const t4 = rate(atTflops(13.9), byName('Tesla T4'));
    expect(t4).toMatchObject({ abovePeak: true, warnings: ['above peak'], bound: 'compute' });
    expect(t4.shareOfPeak).toBeCloseTo(1.716, 3);
  });

  test('a measured GTX 1080 Ti may boost too, with or without a sensor', () => {
    const run = sampleRun(
      {},
      { name: 'GeForce GTX 1080 Ti', computeCapability: 61, processors: 28, maxClockMhz: 1582 },
    );
    expect(rate(atTflops(12.1), run).abovePeak).toBe(false);
    expect(rate(atTflops(12.1, {}, sensors({ clockMhz: 1885 })), run).abovePeak).toBe(false);
  });

  test('the share of the rated peak falls when the card slows down', () => {
    const bf16 = (tflops, clockMhz, run) =>
      rate(atTflops(tflops, { precision: 'bf16' }, sensors({ clockMhz })), run);
    expect(bf16(800, 1980).shareOfRatedPeak).toBeCloseTo(0.81, 2);
    expect(bf16(680, 1365).shareOfRatedPeak).toBeCloseTo(0.69, 2);
    expect(bf16(680, 1365).shareOfPeak).toBeCloseTo(0.92, 2);
    // With no datasheet, it goes by the top clock.
    const unlisted = sampleRun({}, { name: 'NVIDIA H100 80GB HBM3 MIG 3g.40gb', processors: 60 });
    expect(bf16(300, 1365, unlisted).shareOfRatedPeak).toBeCloseTo(300 / 486.6, 2);
  });

  test('the share goes by the measured clock, and above peak by the highest', () => {
    const fp16 = (tflops, clockMhz) =>
      rate(atTflops(tflops, { precision: 'fp16' }, sensors({ clockMhz })));
    expect(fp16(989.4 / 2, 1830).shareOfPeak).toBeCloseTo(0.5, 3);
    expect(fp16(800, 1230).abovePeak).toBe(false);
    expect(fp16(1150, 1230).abovePeak).toBe(true);
  });

  test.each([
    ['GeForce GTX 1080 Ti', 28, 1582],
    ['Tesla P100', 56, 1480],
    ['V100 SXM2', 80, 1530],
    ['Tesla T4', 40, 1590],
    ['RTX 2080 Ti', 68, 1545],
    ['A100 SXM 80GB', 108, 1410],
    ['RTX 3090', 82, 1695],
    ['Tesla P100-PCIE-16GB', 56, 1303],
    ['NVIDIA A100-PCIE-40GB', 108, 1410],
    ['NVIDIA A10', 72, 1695],
    ['NVIDIA GeForce RTX 3060', 28, 1777],
    ['NVIDIA GeForce RTX 5090', 170, 2407],
    ['NVIDIA L4', 58, 2040],
    ['NVIDIA GeForce RTX 4090', 128, 2520],
  ])("the architecture's rates give the datasheet of the %s", (name, processors, clockMhz) => {
    const { computeCapability, tflops } = findDatasheet(name);
    for (const [precision, stated] of Object.entries(tflops)) {
      const derived =
        (ratePerSmClock({ name, computeCapability }, precision) * processors * clockMhz) / 1e6;
      expect(derived / stated, precision).toBeCloseTo(1, 1.8);
    }
  });

  test('an unknown card has no peak', () => {
    const runs = [
      byName('Radeon VII'),
      byName(null),
      sampleRun({}, { computeCapability: 990 }),
      sampleRun({}, { name: 'NVIDIA H20' }),
    ];
    for (const run of runs)
      expect(rate(atTflops(500), run)).toMatchObject({
        shareOfPeak: null,
        bound: null,
        abovePeak: false,
      });
  });

  test('spellings of a card are one card, and its variants are not', () => {
    expect(cardKey('Nvidia 1080Ti')).toBe(cardKey('GeForce GTX 1080 Ti'));
    for (const name of [
      'Tesla V100-SXM2-16GB',
      'NVIDIA A100-SXM4-80GB',
      'NVIDIA H100 80GB HBM3',
      'NV_T4',
    ])
      expect(findDatasheet(name), name).not.toBeNull();
    for (const name of [
      'GTX 1080',
      'A10G',
      'RTX 3060 Ti',
      'RTX 5090 D',
      'H100',
      'H200 NVL',
      'L40S',
      'T400',
      'RTX 3090 Ti',
      'RTX 4090 Laptop GPU',
    ])
      expect(findDatasheet(name), name).toBeNull();
  });

  test('a GTX 1650 has no Tensor Cores', () => {
    const gtx = { name: 'NVIDIA GeForce GTX 1650', computeCapability: 75 };
    expect(architectureName(gtx)).toBe('Turing');
    expect(tensorCorePrecisions(gtx)).toEqual([]);
    expect(ratePerSmClock(gtx, 'fp16')).toBe(ratePerSmClock(gtx, 'fp32'));
    expect(tensorCorePrecisions({ name: 'Tesla T4', computeCapability: null })).toContain('fp16');
    expect(tensorCorePrecisions(H100)).toContain('fp8');
  });

  test('a result with transfers has no share of peak', () => {
    expect(rate(atTflops(10, { transfers: true }))).toMatchObject({
      shareOfPeak: null,
      bound: null,
    });
  });
});

describe('memory', () => {
  test('a hot result that fits in L2 says so, and is not above peak', () => {
    expect(rate(asum(2 ** 24, 6000))).toMatchObject({
      warnings: ['fits in L2'],
      abovePeak: false,
      shareOfPeak: null,
    });
  });

  test('one that partly fits is given the benefit of the cache', () => {
    expect(rate(asum(2 ** 26, 4000))).toMatchObject({ warnings: [], abovePeak: false });
  });

  test('the same speed is above peak when cold or far too large', () => {
    expect(rate(asum(2 ** 24, 6000, { cache: 'cold' })).warnings).toEqual(['above peak']);
    expect(rate(asum(2 ** 32, 6000)).warnings).toEqual(['above peak']);
  });

  const decoding = (timeMs, n, cache) =>
    rate(sampleResult(timeMs, { m: 16, n, k: 4096, precision: 'bf16', cache }));

  test("data near the cache's size is held against the memory, hot or cold", () => {
    const [hot, cold] = [decoding(0.0202, 6144, 'hot'), decoding(0.0207, 6144, 'cold')];
    expect([hot, cold]).toMatchObject(Array(2).fill({ bound: 'memory', warnings: [] }));
    expect(hot.shareOfPeak).toBeCloseTo(0.75, 2);
    expect(cold.shareOfPeak).toBeCloseTo(0.73, 2);
  });

  test('few FLOP a byte are never bound by compute, even from the cache', () => {
    const cached = { bound: 'memory', shareOfPeak: null, warnings: ['fits in L2'] };
    expect(decoding(0.006, 1024, 'hot')).toMatchObject(cached);
    expect(decoding(0.01, 6144, 'hot')).toMatchObject(cached);
    const cube = sampleResult(0.0061, { m: 1024, n: 1024, k: 1024, precision: 'fp16' });
    expect(rate(cube)).toMatchObject({ bound: 'compute', warnings: ['fits in L2'] });
  });

  test('a C that is read and written takes its place in the cache once', () => {
    const update = { m: 4096, n: 4096, k: 64, precision: 'bf16', outputType: 'bf16', beta: 1 };
    const cached = { shareOfPeak: null, abovePeak: false, warnings: ['fits in L2'] };
    expect(rate(sampleResult(0.0163, update))).toMatchObject(cached);
    expect(rate(sampleResult(0.01, { ...update, n: 6000 }))).toMatchObject(cached);
    expect(rate(sampleResult(0.0163, { ...update, cache: 'cold' })).abovePeak).toBe(true);
  });

  test('a skinny GEMM is bound by memory', () => {
    const rated = rate(sampleResult(1, { m: 1e6, n: 5, k: 512 }));
    expect(rated.bound).toBe('memory');
    expect(rated.shareOfPeak).toBeCloseTo(rated.gbs / 3352);
  });
});

test('throttling, other processes and noise are warned of', () => {
  const capped = { sampling: { samplesMs: [5], callsPerSample: 1, stop: 'time-cap' } };
  const troubled = {
    ...capped,
    timeHighMs: 5.5,
    ...sensors({ throttleReasons: ['power cap'], otherProcesses: 2 }),
  };
  expect(rate(sampleResult(5, {}, troubled)).warnings).toEqual([
    'throttled: power cap',
    '2 other processes on the card',
    'noisy: 10% interval',
  ]);
  expect(rate(sampleResult(5, {}, capped)).warnings).toEqual([]);
});

test('a time that was taken on a stream says so', () => {
  const warnings = (timing) => rate(sampleResult(5, {}, { timing })).warnings;
  expect([warnings('graph'), warnings('stream')]).toEqual([[], ['timed on a stream']]);
});

test('a library that needed several launches is warned of', () => {
  const warnings = (config) => rate(atTflops(10, {}, { config })).warnings;
  expect(warnings({ launches: 3 })).toContain('3 launches');
  expect(warnings({ launches: 2, notFused: 'bias' })).toContain('2 launches: bias not fused');
  expect(warnings({ call: 'cublasLtMatmul' }).join()).not.toContain('launches');
});

test("speed-up is against the library in the run's first precision that is ok", () => {
  const rated = rateResults(sampleRun(), [
    sampleResult(40, {}, { kernel: 'naive-fma' }),
    sampleResult(4),
    sampleResult(0.5, { precision: 'fp16' }),
    sampleResult(1, { layout: 'TN' }, { status: 'failed' }),
    sampleResult(2, { layout: 'TN', precision: 'fp16' }),
  ]);
  expect(rated.map((result) => [result.speedup, result.speedupBaseline])).toEqual([
    [0.1, 'cublas fp32'],
    [1, 'cublas fp32'],
    [8, 'cublas fp32'],
    [null, null],
    [2, 'cublas fp32 in layout NN'],
  ]);
});

test.for([{ beta: 1 }, { cache: 'cold' }, { order: 'row' }, { transfers: true }])(
  'equal times at %o show as 1.00×, whatever the plain problem took',
  (change) => {
    const results = [
      sampleResult(4),
      sampleResult(8, change),
      sampleResult(8, change, { kernel: 'lab' }),
    ];
    expect(rateResults(sampleRun(), results).map(({ speedup }) => speedup)).toEqual([1, 1, 1]);
  },
);

test('a layout that has the first precision keeps its own baseline', () => {
  const [, rated] = rateResults(sampleRun(), [sampleResult(4), sampleResult(8, { layout: 'TN' })]);
  expect(rated).toMatchObject({ speedup: 1, speedupBaseline: 'cublas fp32 TN' });
});

test('a speed-up says when its baseline is above peak', () => {
  const results = [sampleResult(1), sampleResult(0.5, { precision: 'fp16' })];
  expect(rateResults(sampleRun(), results)[1].speedupBaseline).toBe('cublas fp32 (above peak)');
});

test('a built-in run that this product made is rated like a measured one', () => {
  const results = [detailedResult(), sampleResult(4)];
  const published = rateResults(sampleRun({ source: 'published' }), results);
  expect(published).toEqual(rateResults(sampleRun(), results));
});

test('a result is set against the fastest library on its own problem, unless that is above peak', () => {
  const half = { precision: 'fp16' };
  const rated = rateResults(sampleRun(), [
    sampleResult(0.1),
    sampleResult(4, {}, { kernel: 'lab' }),
    sampleResult(0.5, half),
    sampleResult(0.4, half, { kernel: 'cublaslt' }),
    sampleResult(0.8, half, { kernel: 'lab' }),
    sampleResult(0.8, { ...half, layout: 'TN' }, { kernel: 'lab' }),
  ]);
  expect(rated.map(({ vsLibrary, library }) => [vsLibrary, library])).toEqual([
    [null, null],
    [null, null],
    [0.8, 'cublaslt'],
    [1, 'cublaslt'],
    [0.5, 'cublaslt'],
    [null, null],
  ]);
});
