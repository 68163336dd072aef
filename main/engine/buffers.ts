/** A problem's operands in a device's memory, and calls on them as replays. */
import {
  groupEnds,
  mapOperands,
  operandEntries,
  storageOf,
  type ByOperand,
  type OperandName,
} from '../../core/model/operands.ts';
import { footprintBytes, groupSizes, type ExactProblem } from '../../core/model/problem.ts';
import type { Result } from '../../core/model/result.ts';
import type { Address, Operands } from '../../native/addon.ts';
import { addon } from './addon.ts';
import { bytesOf, matricesOf, packMatrix, type Matrices } from './checking/matrix.ts';
import { allocate, own, type Device } from './devices/device.ts';
import { kernelCountOf, launchedBy, type Launched } from './inspection/launched.ts';
import type { Enqueue } from './kernels/kernel.ts';
import { ceilDiv, roundUp } from './packing.ts';

/** A band on each side of C, which no kernel may touch. C's padding holds the same value. */
export const GUARD_BYTES = 16 * 1024;
export const GUARD_VALUE = 0xa5;
/** NaN in every floating-point type, so an answer that uses an input's padding is wrong. */
const INPUT_PADDING = 0xff;

export const MOST_CALLS_PER_REPLAY = 256;
const SET_ALIGNMENT = 1024;
/** For a cold cache on a device that does not tell the size of its own. */
const ASSUMED_CACHE_BYTES = 128 * 2 ** 20;

interface Footprint {
  /** Of one set's operand, and of the guard band on each side of it. */
  bytes: number;
  guard: number;
  /** From one set's operand to the next set's. */
  stride: number;
}

/** With the operand's place in the first set, and on the host if it is transferred. */
interface Placed extends Allocation {
  first: Address;
  onHost: Address | null;
}

/** All the sets of one operand. */
export interface Allocation extends Footprint {
  start: Address;
  totalBytes: number;
}

function footprintsOf(problem: ExactProblem): ByOperand<Footprint> {
  return mapOperands(storageOf(problem), (storage, name) => {
    const bytes = bytesOf(storage);
    const guard = name === 'c' ? GUARD_BYTES : 0;
    return { bytes, guard, stride: roundUp(bytes + 2 * guard, SET_ALIGNMENT) };
  });
}

/** A cold cache takes sets of operands that total twice its size, or as many as a replay can use. */
function rotationOf(
  problem: ExactProblem,
  device: Device,
): Record<'sets' | 'evictionBytes', number> {
  if (problem.cache === 'hot') return { sets: 1, evictionBytes: 0 };
  const evictionBytes = 2 * (device.info.cacheBytes ?? ASSUMED_CACHE_BYTES);
  const touched = footprintBytes(problem);
  return { sets: Math.min(MOST_CALLS_PER_REPLAY, ceilDiv(evictionBytes, touched)), evictionBytes };
}

function copiesTransfers(problem: ExactProblem, device: Device): boolean {
  return problem.transfers && device.info.kind === 'cuda';
}

/** The bytes that the buffers take on their device, and on the host for transfers. */
export function bufferBytes(
  problem: ExactProblem,
  device: Device,
): Record<'device' | 'host', number> {
  const { sets, evictionBytes } = rotationOf(problem, device);
  const total = (part: keyof Footprint): number =>
    operandEntries(footprintsOf(problem)).reduce((sum, [, footprint]) => sum + footprint[part], 0);
  return {
    device: sets * total('stride') + evictionBytes,
    host: copiesTransfers(problem, device) ? total('bytes') : 0,
  };
}

export interface Replay {
  readonly calls: number;
  /** On a GPU, a graph unless it says otherwise. */
  readonly timing?: Result['timing'];
  /** Queues the replay, after emptying the cache if it is to be cold. */
  start(): void;
  /** Waits for all that was started, and returns the time of one call in the last replay. */
  finishMs(): number;
  /** The GPU kernels that it launches, where they can be known. */
  launched?(): Launched;
  /** How many it launches in all, which may be more than `launched` lists. */
  kernelCount?(): number | undefined;
  /** Like `timeOnceMs`, where more must be done before the buffers show what the calls did. */
  runForCheckMs?(): number;
  /** Runs it, and tells whether it does work that the timer does not wait for. */
  leavesWorkRunning?(): boolean;
  /** Starts or stops the profiler, where the calls are made by another process than the engine. */
  setProfiling?(on: boolean): void;
}

export function timeOnceMs(replay: Replay): number {
  replay.start();
  return replay.finishMs();
}

/** Runs a replay whose output is to be judged. */
export function runForCheckMs(replay: Replay): number {
  return replay.runForCheckMs?.() ?? timeOnceMs(replay);
}

export class Buffers {
  readonly device: Device;
  readonly problem: ExactProblem;
  /** How many sets of operands the calls of a replay take in turn. */
  readonly sets: number;
  #matrices: Matrices;
  readonly #placed: ByOperand<Placed>;
  readonly #evictionBytes: number;
  readonly #zeros: Address | null = null;

  constructor(device: Device, problem: ExactProblem, seed: number, scope: DisposableStack) {
    this.device = device;
    this.problem = problem;
    this.#matrices = matricesOf(problem, seed);
    const { sets, evictionBytes } = rotationOf(problem, device);
    this.sets = sets;
    this.#evictionBytes = evictionBytes;
    const pinned = (bytes: number): Address =>
      addon.cuda.addressOf(own(scope, addon.cuda.allocatePinned(bytes)));
    this.#placed = mapOperands(footprintsOf(problem), (footprint) => {
      const { bytes, guard, stride } = footprint;
      // An input's allocation ends where it does, so that a memory checker sees a read past it.
      const totalBytes = (sets - 1) * stride + bytes + 2 * guard;
      const start = allocate(device, scope, totalBytes);
      const onHost = copiesTransfers(problem, device) ? pinned(bytes) : null;
      return { ...footprint, start, totalBytes, first: start + BigInt(guard), onHost };
    });
    if (evictionBytes > 0) {
      this.#zeros = allocate(device, scope, evictionBytes);
      // Written first: untouched pages of a mapping would all be the same page.
      device.native.fill(this.#zeros, 0, evictionBytes);
    }
    this.resetInputs();
  }

  get matrices(): Matrices {
    return this.#matrices;
  }

  get allocations(): ByOperand<Allocation> {
    return this.#placed;
  }

  operands(set: number): Operands {
    return mapOperands(
      this.#placed,
      ({ first, stride }) => first + BigInt((set % this.sets) * stride),
    );
  }

  /** Makes other inputs in the same memory. The checker must then compute its references again. */
  reseed(seed: number): void {
    this.#matrices = matricesOf(this.problem, seed);
    this.resetInputs();
  }

  resetInputs(): void {
    for (const [name, placed] of operandEntries(this.#placed)) {
      if (name !== 'c') this.#reset(name, placed, INPUT_PADDING);
    }
  }

  /** Poisons C, or restores it when β needs it, and renews its guard bands. */
  resetOutput(): void {
    this.#reset('c', this.#placed.c, GUARD_VALUE);
  }

  record(enqueue: Enqueue, calls: number, scope: DisposableStack): Replay {
    const { native } = this.device;
    const enqueueAll = (): void => this.enqueueCalls(enqueue, calls);
    const replay = own(scope, native.record(enqueueAll));
    return {
      calls,
      start: () => {
        this.emptyCache();
        native.start(replay);
      },
      finishMs: () => native.finish(replay) / calls,
      launched: () => launchedBy(native, replay),
      kernelCount: () => kernelCountOf(native, replay),
    };
  }

  /** Does nothing unless the cache is to be cold. */
  emptyCache(): void {
    if (this.#zeros !== null) this.device.checker.evict(this.#zeros, this.#evictionBytes);
  }

  /** The calls take the sets in turn. */
  enqueueCalls(enqueue: Enqueue, calls: number): void {
    for (let call = 0; call < calls; call++) this.#enqueueCall(enqueue, call % this.sets);
  }

  #enqueueCall(enqueue: Enqueue, set: number): void {
    const { native } = this.device;
    for (const [name, { first, stride, onHost, bytes }] of operandEntries(this.#placed)) {
      if (onHost !== null && this.#isRead(name))
        native.copy(first + BigInt(set * stride), onHost, bytes);
    }
    const operands = this.operands(set);
    enqueue(operands);
    const { onHost, bytes } = this.#placed.c;
    if (onHost !== null) native.copy(onHost, operands.c, bytes);
  }

  #isRead(name: OperandName): boolean {
    return name === 'c' ? this.problem.beta !== 0 : this.#matrices[name]?.content !== 'ones';
  }

  #reset(name: OperandName, { first, onHost, bytes, guard, stride }: Placed, filler: number): void {
    const { native, checker } = this.device;
    const start = first - BigInt(guard);
    const guarded = bytes + 2 * guard;
    native.fill(start, filler, guarded);
    if (name === 'groupEnds') {
      native.write(first, Int32Array.from(groupEnds(groupSizes(this.problem))));
    } else {
      checker.generate(packMatrix(this.#matrices[name], first));
    }
    for (let set = 1; set < this.sets; set++)
      native.copy(start + BigInt(set * stride), start, guarded);
    if (onHost !== null) native.copy(onHost, first, bytes);
  }
}
