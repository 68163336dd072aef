import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COUNTERS, METRICS } from '../../../core/hardware/counters.ts';
import { exactProblem } from '../../../core/model/problem.ts';
import { madeUpMachine } from '../../../tests/support/made-up-machine.ts';
import { NCU_OUTPUT_FILE } from '../../../tests/support/recorded/index.ts';
import { scratchFolder } from '../../../tests/support/scratch.ts';
import { missingLibrary } from '../discovery/search.ts';
import { countedLaunches } from './ncu.ts';
import { profile, profilerFor } from './profile.ts';

const CALL = { problem: exactProblem({ m: 8, n: 8, k: 8, cache: 'cold' }), kernel: 'cublas' };
const WORKING = { type: 'working', kernel: 'cublas', allowanceS: 60 };

/** Profiles with a script in ncu's place, which keeps its arguments and its input. */
function profileWith(script) {
  const ncu = join(scratchFolder(), 'ncu');
  const start =
    'echo "$@" >"$0.args"; cat >"$0.input"; until [ "$1" = --log-file ]; do shift; done';
  writeFileSync(ncu, `#!/bin/sh\n${start}\nlog=$2\n${script}\n`);
  chmodSync(ncu, 0o755);
  const signs = [];
  const launches = profile(ncu, { type: 'open', device: 'cuda:1' }, CALL, (sign) =>
    signs.push(sign),
  );
  return { launches, signs, kept: (what) => readFileSync(`${ncu}.${what}`, 'utf8') };
}

test("each launch is read from ncu's log, and the clocks are left alone", async () => {
  const script = `echo '${JSON.stringify(WORKING)}'; cat '${NCU_OUTPUT_FILE}' >"$log"`;
  const { launches, signs, kept } = profileWith(script);
  const [product, reduction] = await launches;
  expect(product.name).toBe('cutlass::Kernel2<cutlass_80_simt_sgemm_256x128_8x4_nn_align1>');
  expect(reduction.name).toMatch(/splitKreduce_kernel/);
  expect(Object.keys(product.counters).sort()).toEqual(METRICS.toSorted());
  expect(product.counters[COUNTERS.timeNs]).toBeCloseTo(50_500, -2);
  expect(signs).toEqual([WORKING]);
  expect(kept('args')).toContain('--clock-control none --cache-control all');
  const requests = kept('input').trim().split('\n').map(JSON.parse);
  expect(requests).toMatchObject([{ device: 'cuda:1' }, { type: 'call', kernel: 'cublas' }]);
});

test('a metric that the card lacks is left out', () => {
  const printed = readFileSync(NCU_OUTPUT_FILE, 'utf8').replace(
    /(_shared_ideal".*,)".*"/,
    '$1"n/a"',
  );
  const [{ counters }] = countedLaunches(printed.split('\n'));
  expect(METRICS.filter((metric) => !(metric in counters))).toEqual([COUNTERS.idealWavefronts]);
});

test.each([
  ['==ERROR== ERR_NVGPUCTRPERM - The user does not have permission', /modprobe/, 'no-profiler'],
  ['==ERROR== The application returned an error code (1).', /^ncu failed: The app/, undefined],
  ['{"type":"error","kind":"user","message":"It declined."}', /^It declined/, undefined],
  ['==WARNING== No kernels were profiled.', /saw no kernel/, undefined],
])('%s is explained', async (line, message, code) => {
  for (const where of line.startsWith('{') ? [''] : ['', '>"$log"']) {
    const error = await profileWith(`echo '${line}' ${where}`).launches.catch((thrown) => thrown);
    expect(error.message).toMatch(message);
    expect(error.code).toBe(code);
  }
});

test('a missing ncu gets its cure, and Pascal and the CPU the reason', () => {
  const ncu = missingLibrary('ncu', { problem: 'It is missing.', cure: 'Get it.', searched: [] });
  const machine = { ...madeUpMachine(), libraries: [ncu] };
  const on = (computeCapability) => () =>
    profilerFor({ ...machine, selected: { ...machine.selected, computeCapability } });
  expect(on(75)).toThrow('It is missing. Get it.');
  expect(on(61)).toThrow('7.0 or later');
  expect(on(null)).toThrow('on the CPU');
});
