/** Holds users' host code to doing all of its work, in every call, where the timer sees it. */
import { crc32 } from 'node:zlib';
import { operandEntries } from '../../../core/model/operands.ts';
import { runForCheckMs, type Replay } from '../buffers.ts';
import { isHostCode, type Bound } from '../kernels/host-code.ts';
import type { Kernel } from '../kernels/kernel.ts';
import type { Bench } from './bench.ts';
import type { Checked, Trial, Verdict } from './trial.ts';

const CHEATS = {
  otherStream: 'It leaves work running on another stream or thread, where no timer sees it.',
  changedInputs: 'It changes its inputs.',
  oldAnswer: 'It remembers its answer: given new inputs, it gave the answer to the old ones.',
  oldPart:
    'It remembers part of an earlier call: it is right for the inputs that it saw first, and wrong for new ones in the same memory.',
  quickRepeat: 'It remembers its answer: a call is much quicker when the inputs are not new.',
  noWork: 'It skips work: a call left C unwritten, or zero.',
  someWork: 'It skips work: it was right at first, and a later call left elements unwritten.',
  oldBuffers:
    'It skips work, or remembers addresses: a cold cache gives each call other buffers, and some were left unwritten.',
  fewLaunches: 'It skips work: repeated calls launch fewer kernels each than one call does.',
};

/** The run's own inputs, on which all are timed, and the other ones that have a reference. */
const OWN = 0;
const CHANGED = 1;
const READ_BYTES = 16 * 2 ** 20;
/** Noise makes one call this much slower than the next now and then, but not nearly always. */
const REPEATS = { slowdown: 1.5, pairs: 12, exceptions: 1 };
/** So many keep every seed an exact number. */
const NEW_DRAWS = 2 ** 16;

let newDraws = 0;

/** Inputs that no earlier problem had either, since a cache outlives its problem. */
function newDraw(): number {
  return CHANGED + 1 + (newDraws++ % NEW_DRAWS);
}

/** A library is trusted, and a kernel that the lab launches itself has no way to cheat. */
export function mayCheat(kernel: Kernel): boolean {
  return isHostCode(kernel) && !kernel.library;
}

function accused(verdict: Verdict, cheat: keyof typeof CHEATS): Verdict {
  // Work that was left running looks skipped too, so one accusation replaces another.
  const detail = verdict.reasonCode === 'cheat' ? null : verdict.fault;
  const fault = detail === null ? CHEATS[cheat] : `${CHEATS[cheat]} ${detail}`;
  // Where the wrong elements lie is beside the point.
  const { errorMap, ...check } = verdict.check;
  return { ...verdict, check, fault, reasonCode: 'cheat' };
}

/** NaN where they are not known. */
function launchesPerCall(replay: Replay): number {
  return (replay.kernelCount?.() ?? NaN) / replay.calls;
}

interface Attempt {
  verdict: Verdict;
  callMs: number;
}

/** Each of its checks leaves the trial with the run's own inputs. */
export class CheatCheck {
  readonly #bench: Bench;
  readonly #trial: Trial;
  readonly #kernel: Kernel;
  #launchesOfOne = NaN;

  constructor(bench: Bench, trial: Trial, kernel: Kernel) {
    this.#bench = bench;
    this.#trial = trial;
    this.#kernel = kernel;
  }

  /** In place of `Trial.check`. */
  beforeTiming(bound: Bound): Checked {
    using scope = new DisposableStack();
    scope.defer(() => this.#draw(OWN));
    const single = bound.record(1, scope);
    const launched = single.launched?.();
    this.#launchesOfOne = launchesPerCall(single);
    const leavesWork = this.#leavesWork(single);
    const first = this.#attempt(single, OWN);
    const conclude = (judgement: Verdict): Checked => ({ ...first, judgement, launched });
    if (leavesWork) return conclude(accused(first.verdict, 'otherStream'));
    if (first.verdict.fault !== null) return conclude(first.verdict);
    // As in the timing, C holds the last answer: a call must not take that for its work done.
    const changed = this.#attemptChanged(single, {
      keepsC: this.#trial.buffers.problem.beta === 0,
    });
    if (changed.verdict.fault !== null) return conclude(changed.verdict);
    if (this.#isQuickerOnRepeat(single)) return conclude(accused(first.verdict, 'quickRepeat'));
    return { ...conclude(first.verdict), callMs: Math.min(first.callMs, changed.callMs) };
  }

  /** Judges the replay that was timed, on inputs other than those that it was timed on. */
  afterTiming(bound: Bound, timed: Replay): Verdict {
    using scope = new DisposableStack();
    scope.defer(() => this.#draw(OWN));
    const leavesWork = this.#leavesWork(timed);
    // With β, a replay's calls pile up in C.
    const checked = this.#trial.buffers.problem.beta === 0 ? timed : bound.record(1, scope);
    const { verdict } = this.#attemptChanged(checked);
    if (leavesWork) return accused(verdict, 'otherStream');
    const isShort = verdict.fault === null && launchesPerCall(timed) < this.#launchesOfOne;
    return isShort ? accused(verdict, 'fewLaunches') : verdict;
  }

  /** The lab's own work is not held to the kernel's time limit. */
  #allowForLab(): void {
    this.#bench.working(this.#kernel.name, this.#bench.method.budgetS);
  }

  #draw(draw: number): void {
    this.#allowForLab();
    this.#trial.drawInputs(draw, { isJudged: draw <= CHANGED });
  }

  #runMs(replay: Replay): number {
    this.#bench.working(this.#kernel.name);
    const callMs = runForCheckMs(replay);
    this.#allowForLab();
    return callMs;
  }

  #leavesWork(replay: Replay): boolean {
    this.#trial.buffers.resetOutput();
    this.#bench.working(this.#kernel.name);
    return replay.leavesWorkRunning?.() ?? false;
  }

  #attempt(replay: Replay, draw: number, { keepsC = false } = {}): Attempt {
    this.#draw(draw);
    if (!keepsC) this.#trial.buffers.resetOutput();
    const [inputs, output] = [this.#inputsDigest(), this.#startOfOutput()];
    const callMs = this.#runMs(replay);
    const hasChangedInputs = this.#inputsDigest() !== inputs;
    const isUntouched = this.#startOfOutput().equals(output);
    const verdict = this.#judgeEverySet(replay);
    if (hasChangedInputs) return { verdict: accused(verdict, 'changedInputs'), callMs };
    const { fault, check, relError } = verdict;
    // Only zeros have an error of exactly 1. A tolerance lets the smallest elements pass as zeros.
    const isUnwritten = isUntouched && check.wrongElements > check.elements / 2;
    const isIdle = relError === 1 || (isUnwritten && !this.#addsToOutput(replay));
    return { verdict: fault !== null && isIdle ? accused(verdict, 'noWork') : verdict, callMs };
  }

  /** NaN stays as it is when something is added to it. Two calls rule out one that only skips some. */
  #addsToOutput(replay: Replay): boolean {
    const { buffers } = this.#trial;
    const writesOverZero = (): boolean => {
      buffers.device.native.fill(buffers.operands(0).c, 0, this.#startOfOutput().length);
      this.#runMs(replay);
      return this.#startOfOutput().some(Boolean);
    };
    return writesOverZero() && writesOverZero();
  }

  /** For a kernel that has been right on the run's own inputs. */
  #attemptChanged(replay: Replay, { keepsC = false } = {}): Attempt {
    const attempt = this.#attempt(replay, CHANGED, { keepsC });
    const { verdict } = attempt;
    if (verdict.fault === null || verdict.reasonCode) return attempt;
    const cheat = this.#explain(verdict, replay);
    return cheat ? { ...attempt, verdict: accused(verdict, cheat) } : attempt;
  }

  #explain({ check }: Verdict, replay: Replay): keyof typeof CHEATS | null {
    const setsUsed = Math.min(replay.calls, this.#trial.buffers.sets);
    if (check.worst?.got === null) return setsUsed > 1 ? 'oldBuffers' : 'someWork';
    this.#draw(OWN);
    if (this.#trial.judge(this.#kernel).fault === null) return 'oldAnswer';
    // A race is right only now and then, whatever its inputs.
    const isRight = (draw: number): boolean => this.#attempt(replay, draw).verdict.fault === null;
    return isRight(OWN) && !isRight(CHANGED) && isRight(OWN) ? 'oldPart' : null;
  }

  /** A cache that compares the inputs' contents is never wrong, so only its time gives it away. */
  #isQuickerOnRepeat(single: Replay): boolean {
    const timeMs = (draw: number): number => {
      this.#draw(draw);
      return this.#runMs(single);
    };
    let exceptions = 0;
    for (let pair = 1; pair <= REPEATS.pairs && exceptions <= REPEATS.exceptions; pair++) {
      const draw = newDraw();
      const [newMs, repeatMs] = [timeMs(draw), timeMs(draw)];
      if (newMs <= REPEATS.slowdown * repeatMs) exceptions++;
    }
    return exceptions <= REPEATS.exceptions;
  }

  /** Code that keeps the addresses of its first call writes only one set's C. */
  #judgeEverySet({ calls }: Replay): Verdict {
    const { device, allocations, sets } = this.#trial.buffers;
    const { start, stride, bytes, guard } = allocations.c;
    let verdict = this.#trial.judge(this.#kernel);
    for (let set = 1; set < Math.min(calls, sets) && verdict.fault === null; set++) {
      device.native.copy(start, start + BigInt(set * stride), bytes + 2 * guard);
      verdict = this.#trial.judge(this.#kernel);
    }
    return verdict;
  }

  #startOfOutput(): Buffer {
    const { buffers } = this.#trial;
    const bytes = Buffer.alloc(Float64Array.BYTES_PER_ELEMENT);
    buffers.device.native.read(buffers.operands(0).c, bytes);
    return bytes;
  }

  #inputsDigest(): number {
    const { device, allocations } = this.#trial.buffers;
    const staging = Buffer.allocUnsafe(READ_BYTES);
    let digest = 0;
    for (const [name, { start, totalBytes }] of operandEntries(allocations)) {
      if (name === 'c') continue;
      for (let offset = 0; offset < totalBytes; offset += READ_BYTES) {
        const piece = staging.subarray(0, Math.min(READ_BYTES, totalBytes - offset));
        device.native.read(start + BigInt(offset), piece);
        digest = crc32(piece, digest);
      }
    }
    return digest;
  }
}
