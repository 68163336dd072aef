import { test } from 'vitest';

/**
 * `test` where `present` is truthy. Otherwise its tests are skipped by name, as "needs WHAT".
 *
 *     const gpuTest = testNeeding('a GPU', devices.length > 1);
 *     gpuTest('multiplies on the card', async () => { ... });
 *
 * Inside a test, `context.skip(!present, 'needs a GPU')` does the same. In CI only 'a GPU' and
 * 'the Electron runtime' may be absent.
 */
export function testNeeding(what: string, present: unknown) {
  if (present) return test;
  return test.extend({
    requirement: [({ skip }) => skip(`needs ${what}`), { auto: true }],
  });
}
