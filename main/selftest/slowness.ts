/** Each planted cause of slowness must be named, from the card's own counters. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { explain } from '../../core/analysis/slowness/causes.ts';
import { METRICS } from '../../core/hardware/counters.ts';
import { tensorCorePrecisions } from '../../core/hardware/rates.ts';
import { soleImplementation } from '../../core/model/implementation.ts';
import { EXAMPLES_FOLDER } from '../paths.ts';
import { loadKernelFile } from '../service/kernels/file-watch.ts';
import { expectStatus, type Rig, type SelfTest, type Sketch } from './rig.ts';

/** Volta, the first that Nsight Compute knows. */
const WITH_COUNTERS = { gpu: 70, needs: 'ncu' } as const;
const HAS_EVERY_COUNTER = 90;
/** It fills any card, and is soon done. */
const SHAPE = { m: 2048, n: 2048, k: 256 };

interface Named {
  causes: string[];
  /** For when they are not as expected. */
  account: string;
}

/** The causes that each kernel is given. A `.cu` file is one of the examples. */
async function namedCauses(rig: Rig, sketch: Sketch, kernels: string[]): Promise<Named[]> {
  const files = new Set(kernels.flatMap((kernel) => /.*\.cu/.exec(kernel) ?? []));
  const users = [...files].map((name) =>
    soleImplementation(loadKernelFile(join(EXAMPLES_FOLDER, 'slow', name))),
  );
  const results = await rig.profile(sketch, kernels, users);
  expectStatus(results, 'ok');
  const isHopper = rig.machine.selected.computeCapability === HAS_EVERY_COUNTER;
  return results.map(({ kernel, profile }) => {
    const explanation = profile && explain(profile);
    assert.ok(explanation, `${kernel} has no profile. ${profile?.failure ?? ''}`);
    const lacking = METRICS.filter((metric) => !(metric in explanation.launch.counters));
    assert.ok(!isHopper || lacking.length === 0, `${kernel} lacks ${lacking.join(', ')}.`);
    const causes = explanation.causes.map(({ name }) => name);
    const counters = JSON.stringify(explanation.launch.counters);
    return { causes, account: `${kernel} is blamed for [${causes.join(', ')}], from ${counters}.` };
  });
}

function expectFirst(named: Named | undefined, cause: string | undefined): void {
  assert.ok(named);
  assert.ok(named.causes[0] === cause, `${named.account} Expected ${cause ?? 'nothing'} first.`);
}

export const SLOWNESS: SelfTest[] = [
  {
    name: 'a profile names bank conflicts, and not in the padded twin',
    ...WITH_COUNTERS,
    async run(rig) {
      const twins = ['bank-conflicts.cu[PAD=0]', 'bank-conflicts.cu[PAD=1]'];
      const [plain, padded] = await namedCauses(rig, SHAPE, twins);
      expectFirst(plain, 'bank conflicts');
      assert.equal(padded?.causes.includes('bank conflicts'), false, padded?.account);
    },
  },
  {
    name: 'a profile names uncoalesced access, spills, low occupancy and the main stall',
    ...WITH_COUNTERS,
    async run(rig) {
      const planted = {
        'uncoalesced.cu[ALONG_ROWS=0]': 'uncoalesced access',
        'spills.cu[BLOCKS=4]': 'spills',
        'low-occupancy.cu[KIB=48]': 'low occupancy',
        'barrier.cu[LOADERS=1]': 'waiting for barriers',
      };
      const named = await namedCauses(rig, SHAPE, Object.keys(planted));
      Object.values(planted).forEach((cause, index) => expectFirst(named[index], cause));
    },
  },
  {
    name: 'a profile names idle Tensor Cores, and does not accuse cuBLASLt',
    ...WITH_COUNTERS,
    async run(rig) {
      const kernels = ['no-tensor-cores.cu', 'cublaslt'];
      const [idle, tuned] = await namedCauses(rig, { ...SHAPE, precision: 'fp16' }, kernels);
      expectFirst(tuned, undefined);
      if (!tensorCorePrecisions(rig.machine.selected).includes('fp16')) return;
      expectFirst(idle, 'idle Tensor Cores');
    },
  },
];
