/** A comparison's results, as layers to draw over each other. */
import { isWithinOneRun, sideNames } from '../compare-names.ts';
import type { Comparison } from '../comparison.ts';
import type { RatedResult } from '../run.ts';
import type { Layer } from './plot.ts';

/** A result can be in several pairs, and is a copy in each once it has been sent. */
function distinct(results: RatedResult[]): RatedResult[] {
  const key = ({ kernel, problem }: RatedResult): string => JSON.stringify([kernel, problem]);
  return [...new Map(results.map((result) => [key(result), result])).values()];
}

/** Every run's results, with or without a partner. */
export function overlayLayers(comparison: Comparison): Layer[] {
  const { others } = comparison;
  const ofBaseline = others.flatMap(({ pairs, onlyInBaseline }) =>
    pairs.map(({ baseline }) => baseline).concat(onlyInBaseline),
  );
  const ofOthers = others.map(({ pairs, onlyInOther }) =>
    pairs.map(({ other }) => other).concat(onlyInOther),
  );
  if (isWithinOneRun(comparison)) {
    return [{ name: null, results: distinct([...ofBaseline, ...ofOthers.flat()]) }];
  }
  const names = sideNames(comparison);
  return [
    { name: names.baseline, results: distinct(ofBaseline) },
    ...ofOthers.map((results, index) => ({
      name: names.others[index] ?? null,
      results: distinct(results),
    })),
  ];
}
