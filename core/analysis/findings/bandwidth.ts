import { formatPercent, plural } from '../../model/format.ts';
import { peaksOf } from '../../hardware/peaks.ts';
import { footprintBytes } from '../../model/problem.ts';
import { spanOf, type Rule, type Sound } from './rule.ts';

const NEAR_SHARE = 0.8;
/** Unless the data is this many times the cache, the cache may have served a good part of it. */
const CACHE_MULTIPLE = 4;

/** Results that memory holds back, and that use nearly all of it. */
export const bandwidth: Rule = ({ run, sound }) => {
  const peaksAt = peaksOf(run);
  const crossesBus = ({ problem }: Sound): boolean => {
    const cacheBytes = peaksAt(problem.precision, null).cacheBytes ?? Infinity;
    return problem.cache === 'cold' || footprintBytes(problem) >= CACHE_MULTIPLE * cacheBytes;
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
