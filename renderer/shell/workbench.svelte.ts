import { createContext } from 'svelte';
import type { SweepRequest } from '../../core/sweep.ts';
import { lab } from '../api/client.svelte.ts';
import { liveQuery } from '../api/query.svelte.ts';
import { KernelBench } from '../kernels/kernel-bench.svelte.ts';
import { emptyDraft } from '../sweep/draft.ts';
import { navigate } from './router.svelte.ts';

/** What outlives a page. Each query fails alone: saved runs do not need a working engine. */
export class Workbench {
  /** The device that the user picked; null is the service's default. */
  deviceId = $state<string | null>(null);
  /** The sweep form, kept so that it can be adjusted after a look at its results. */
  draft = $state(emptyDraft());

  readonly machine = liveQuery('machine', () => this.device());
  readonly activeRuns = liveQuery(
    'activeRuns',
    () => ({}),
    (event) => event.type === 'progress',
  );
  readonly kernels = new KernelBench(this.machine);

  /** Starts a sweep on the picked device, and opens its run. */
  async startSweep(request: SweepRequest): Promise<void> {
    const [runId] = (await lab.startSweep({ ...request, ...this.device() })).runIds;
    if (runId) navigate({ page: 'run', runId });
  }

  /** The picked device, as a field of a request. */
  device(): { device?: string } {
    return this.deviceId === null ? {} : { device: this.deviceId };
  }
}

export const [getWorkbench, setWorkbench] = createContext<Workbench>();
