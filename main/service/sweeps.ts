/** Starts and resumes sweeps. Everything that can refuse one does so before anything is saved. */
import { planAdvice, type AdviceRequest } from '../../core/advice/plan.ts';
import type { LabEvent, SweepPreview } from '../../core/api.ts';
import { UserError } from '../../core/errors.ts';
import { inSlices } from '../../core/gradual.ts';
import { parseKernelFile } from '../../core/kernel-file.ts';
import type { Environment, Machine } from '../../core/machine.ts';
import { planRepeat, type RepeatRequest } from '../../core/plan-like.ts';
import { countResults, planning, sweepDevices, type PlannedRun } from '../../core/plan.ts';
import type { Run } from '../../core/run.ts';
import type { SweepRequest } from '../../core/sweep.ts';
import { originalOf, trustedKernelFile } from './comparing.ts';
import type { EngineCommand } from './engine-client.ts';
import type { History } from './history.ts';
import { newId } from './ids.ts';
import { Supervisor } from './supervisor.ts';
import { SweepJob, type Sweep } from './sweep-job.ts';
import { SweepPresets } from './sweep-presets.ts';
import { previewSweep } from './sweep-preview.ts';
import { SweepQueue } from './sweep-queue.ts';

type Hire = (deviceId: string | null) => Supervisor;

export class Sweeps {
  readonly queue: SweepQueue;
  readonly presets: SweepPresets;
  readonly #history: History;
  readonly #emit: (event: LabEvent) => void;
  readonly #engine: EngineCommand;
  /** Supervisors that no job owns yet. */
  readonly #unowned = new Set<Supervisor>();
  /** The machine as last seen from each device, so that a preview need not start an engine. */
  readonly #machines = new Map<string | null, Machine>();
  #lastPreparation: Promise<unknown> = Promise.resolve();
  #closed = false;

  constructor(history: History, engine: EngineCommand, emit: (event: LabEvent) => void) {
    this.queue = new SweepQueue(emit);
    this.presets = new SweepPresets(history, emit);
    this.#history = history;
    this.#engine = engine;
    this.#emit = emit;
  }

  async machine(deviceId: string | null): Promise<Machine> {
    const machine = await this.#withSupervisors((hire) => hire(deviceId).open());
    this.#machines.set(deviceId, machine).set(machine.selected.id, machine);
    return machine;
  }

  async preview(request: SweepRequest): Promise<SweepPreview> {
    return previewSweep(
      this.presets.expand(request),
      async (deviceId) => this.#machines.get(deviceId) ?? this.machine(deviceId),
    );
  }

  start(given: SweepRequest): Promise<string[]> {
    return this.#enqueue(async (hire) => {
      const request = this.presets.expand(given);
      // A bad header is refused before any engine starts.
      if (request.kernelFile) parseKernelFile(request.kernelFile);
      // The engine that describes the machine goes on to measure, which saves starting CUDA twice.
      const first = hire(request.device ?? null);
      const firstMachine = await first.open();
      const deviceIds = sweepDevices(request, firstMachine);
      const groupId = deviceIds.length > 1 ? newId() : null;
      const sweeps: Sweep[] = [];
      for (const deviceId of deviceIds) {
        const supervisor = deviceId === firstMachine.selected.id ? first : hire(deviceId);
        const machine = await supervisor.open();
        const planned = await inSlices(planning(request, machine));
        sweeps.push({ run: newRun(planned, machine, groupId), plan: planned.plan, supervisor });
      }
      for (const { run, plan } of sweeps) this.#history.store.createRun(run, plan);
      return sweeps;
    });
  }

  /** Measures another run's problems, as a new run. */
  repeat(request: RepeatRequest): Promise<string[]> {
    return this.#enqueue((hire) => {
      const original = originalOf(this.#history.store, request.runId);
      return this.#oneRun(hire, request.device, (machine) =>
        planRepeat(original, request, machine),
      );
    });
  }

  advise(request: AdviceRequest): Promise<string[]> {
    return this.#enqueue((hire) =>
      this.#oneRun(hire, request.device, (machine) => planAdvice(request, machine)),
    );
  }

  /** Completes a run, and those linked to it. */
  resume(reference: string): Promise<string[]> {
    return this.#enqueue(async (hire) => {
      const { store } = this.#history;
      const sweeps: Sweep[] = [];
      for (const run of this.#unfinishedRuns(store.resolveRun(reference))) {
        const plan = run.source === 'measured' ? store.getPlan(run.id) : null;
        if (!plan) throw new UserError(`Run ${run.id} was not measured here, so it cannot resume.`);
        const supervisor = hire(plan.deviceId);
        checkSameEnvironment(run, (await supervisor.open()).environment);
        const kernelFile = trustedKernelFile(store, run);
        sweeps.push({ run, plan: { ...plan, kernelFile }, supervisor });
      }
      for (const { run } of sweeps) store.claimRun(run.id);
      return sweeps;
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    const closing = [...this.#unowned].map((supervisor) => supervisor.close());
    await Promise.all([...closing, this.queue.cancelAll(), this.#lastPreparation]);
    await this.queue.cancelAll();
  }

  async #oneRun(
    hire: Hire,
    device: string | undefined,
    planOn: (machine: Machine) => PlannedRun,
  ): Promise<Sweep[]> {
    const supervisor = hire(device ?? null);
    const machine = await supervisor.open();
    // Refuses a device that this machine lacks.
    sweepDevices({ device }, machine);
    const planned = planOn(machine);
    const run = newRun(planned, machine, null);
    this.#history.store.createRun(run, planned.plan);
    return [{ run, plan: planned.plan, supervisor }];
  }

  #unfinishedRuns(asked: Run): Run[] {
    const { groupId } = asked;
    const all = groupId === null ? [asked] : this.#history.store.listRuns({ groupId }).toReversed();
    const unfinished = all.filter(({ state }) => state === 'cancelled' || state === 'interrupted');
    if (unfinished.length > 0) return unfinished;
    const why = asked.state === 'running' ? 'is still running' : 'is already complete';
    throw new UserError(`Run ${asked.id} ${why}, so there is nothing to resume.`);
  }

  /** Requests are prepared one at a time, so that they reach the queue in the order made. */
  #enqueue(prepare: (hire: Hire) => Promise<Sweep[]>): Promise<string[]> {
    const enqueued = this.#lastPreparation.then(() =>
      this.#withSupervisors(async (hire) => {
        const sweeps = await prepare(hire);
        for (const sweep of sweeps) {
          this.queue.add(new SweepJob(sweep, this.#history, this.#emit));
          this.#unowned.delete(sweep.supervisor);
        }
        return sweeps.map(({ run }) => run.id);
      }),
    );
    this.#lastPreparation = enqueued.catch(() => undefined);
    return enqueued;
  }

  /** Afterwards, closes each supervisor that the work hired and did not hand to a job. */
  async #withSupervisors<T>(work: (hire: Hire) => Promise<T>): Promise<T> {
    const hired: Supervisor[] = [];
    try {
      return await work((deviceId) => {
        if (this.#closed) throw new UserError('GEMM Lab is closing.');
        const supervisor = new Supervisor(deviceId, this.#engine);
        hired.push(supervisor);
        this.#unowned.add(supervisor);
        return supervisor;
      });
    } finally {
      const spare = hired.filter((supervisor) => this.#unowned.delete(supervisor));
      await Promise.all(spare.map((supervisor) => supervisor.close()));
    }
  }
}

function newRun(planned: PlannedRun, machine: Machine, groupId: string | null): Run {
  const { name, preset, notes, plan } = planned;
  return {
    id: newId(),
    name,
    source: 'measured',
    state: 'running',
    createdAt: new Date().toISOString(),
    preset,
    groupId,
    environment: machine.environment,
    method: plan.method,
    credit: null,
    notes,
    tags: [],
    plannedResults: countResults(plan.steps),
  };
}

/** A run has one environment, which must be true of every result in it. */
function checkSameEnvironment({ id, environment: then }: Run, now: Environment): void {
  const facts = ({ device, driver, libraries }: Environment): Record<string, string | null> => ({
    device: device.name,
    driver,
    ...libraries,
  });
  const present = facts(now);
  for (const [what, value] of Object.entries(facts(then))) {
    if (value === null || value === present[what]) continue;
    throw new UserError(
      `Run ${id} was measured with ${what} ${value}, but here it is ${present[what] ?? 'missing'}: start a new run instead.`,
    );
  }
}
