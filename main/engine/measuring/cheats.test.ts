import { expect, test } from 'vitest';
import { DEFAULT_METHOD } from '../../../core/model/method.ts';
import { exactProblem } from '../../../core/model/problem.ts';
import { timeOnceMs } from '../buffers.ts';
import { describeCpu, openCpu } from '../devices/cpu.ts';
import { callOf } from '../kernels/call.ts';
import { cpuNaive } from '../kernels/libraries/cpu.ts';
import { CheatCheck } from './cheats.ts';
import { Trial } from './trial.ts';

const CALLS = 100;

/** The verdict on a launcher that makes only so many launches, on a CPU that lists them as a GPU does. */
function verdictWith(mostLaunches) {
  const cpu = openCpu(describeCpu(), 1);
  const counts = new Map();
  let launches = 0;
  const native = {
    ...cpu.native,
    record(enqueue) {
      const before = launches;
      const replay = cpu.native.record(enqueue);
      counts.set(replay, launches - before);
      return replay;
    },
    visitKernels(replay, visit) {
      for (let node = 0; node < counts.get(replay); node++) visit('gemm', {});
    },
  };
  const bench = { device: { ...cpu, native }, method: DEFAULT_METHOD, working: () => undefined };
  const problem = exactProblem({ m: 8, n: 8, k: 8 });
  const multiply = cpuNaive.variants(callOf(problem), cpu.abilities)[0].bind({});
  const enqueue = (operands) => {
    if (launches === mostLaunches) return;
    launches++;
    multiply(operands);
  };
  using scope = new DisposableStack();
  const trial = new Trial(bench, problem, scope);
  const bound = { record: (calls, owner) => trial.buffers.record(enqueue, calls, owner) };
  const check = new CheatCheck(bench, trial, { name: 'mine' });
  check.beforeTiming(bound);
  return check.afterTiming(bound, bound.record(CALLS, scope)).fault;
}

test('a long replay is held to all its launches, and not to the few that are listed', () => {
  expect(verdictWith(Infinity)).toBeNull();
  expect(verdictWith(CALLS / 2)).toMatch('launch fewer kernels');
});

/** Host code whose time is 1 ms for a call that multiplies, and next to none for one that does not. */
function verdictsOf(mustMultiply, layouts = ['NN'], leavesWorkRunning = () => false) {
  const device = openCpu(describeCpu(), 1);
  const bench = { device, method: DEFAULT_METHOD, working: () => undefined };
  return layouts.map((layout) => {
    using scope = new DisposableStack();
    const problem = exactProblem({ m: 8, n: 8, k: 8, layout });
    const trial = new Trial(bench, problem, scope);
    const multiply = cpuNaive.variants(callOf(problem), device.abilities)[0].bind({});
    const honest = trial.buffers.record(multiply, 1, scope);
    const firstOf = (name) => {
      const element = new Float32Array(1);
      device.native.read(trial.buffers.operands(0)[name], element);
      return element[0];
    };
    const runForCheckMs = () => {
      const work = mustMultiply({ a: firstOf('a'), c: firstOf('c') });
      if (work) timeOnceMs(honest);
      return work === true ? 1 : 0.001;
    };
    const bound = { record: () => ({ calls: 1, runForCheckMs, leavesWorkRunning }) };
    return new CheatCheck(bench, trial, { name: 'mine' }).beforeTiming(bound).judgement.fault;
  });
}

test('code that takes a written C for its work done is found out', () => {
  expect(verdictsOf(() => true)).toEqual([null]);
  expect(verdictsOf(({ c }) => Number.isNaN(c))[0]).toMatch('It skips work');
  let last;
  const isNewOrUnwritten = ({ a, c }) => {
    const isNew = a !== last;
    last = a;
    return isNew || Number.isNaN(c);
  };
  expect(verdictsOf(isNewOrUnwritten)[0]).toMatch('much quicker');
});

test('work that is left running is not also called skipped', () => {
  const [hasWritten, isRunning] = [() => false, () => true];
  expect(verdictsOf(hasWritten, ['NN'], isRunning)).toEqual([
    'It leaves work running on another stream or thread, where no timer sees it.',
  ]);
});

test('a cache of all the answers so far is found out on every problem, not only the first', () => {
  const seen = new Set();
  const isNew = ({ a }) => (seen.has(a) ? 'from the cache' : Boolean(seen.add(a)));
  const accusation = expect.stringContaining('much quicker');
  expect(verdictsOf(isNew, ['NN', 'NT'])).toEqual([accusation, accusation]);
});
