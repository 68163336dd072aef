import { formatPercent, plural } from '../../model/format.ts';
import { peaksOf } from '../../hardware/peaks.ts';
import { dwarfsCache } from '../metrics.ts';
import { spanOf, type Rule, type Sound } from './rule.ts';

const NEAR_SHARE = 0.8;

/** Results that memory holds back, and that use nearly all of it. */
export const bandwidth: Rule = ({ run, sound }) => {
  const peaksAt = peaksOf(run);
  const crossesBus = ({ problem }: Sound): boolean => {
    const cacheBytes = peaksAt(problem.precision, null).cacheBytes ?? Infinity;
    return problem.cache === 'cold' || dwarfsCache(problem, cacheBytes);
  };
  const shareOf = ({ shareOfPeak }: Sound): number => shareOfPeak ?? 0;
  const near = sound.filter(
    (result) => result.bound === 'memory' && shareOf(result) >= NEAR_SHARE && crossesBus(result),
  );
  if (near.length === 0) return [];
  const shares = spanOf(near.map(shareOf), formatPercent);
  const limit = `Memory bandwidth is the limit in ${plural(near.length, 'result')}, at ${shares} of its peak`;
  const text = `${limit}: only moving fewer bytes would gain much.`;
  return [{ level: 'insight', text, results: near }];
};
