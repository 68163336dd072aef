import { expect, test } from 'vitest';
import { rateResults } from '../../analysis/metrics.ts';
import { totalsOf } from '../../analysis/totals.ts';
import { sampleResult, sampleRun } from '../../model/runs.fixture.ts';
import { quantity } from '../../model/units.ts';
import { chartSvg } from '../charts/draw.ts';
import { TEST_PALETTE } from '../charts/palette.fixture.ts';
import { layersFigure } from './figure.ts';

test('every bar ends in its total, also where its shares round to more than the whole', () => {
  const layers = Array.from({ length: 30 * 9 }, (_, index) => {
    const place = { tokens: 1 + Math.floor(index / 9), label: `layer ${index % 9}`, count: 1 };
    return sampleResult(5 + Math.sqrt(index), {}, { ...place, passSteps: 9 });
  });
  const results = rateResults(sampleRun(), layers);
  const totals = totalsOf(results);
  const { views } = layersFigure(results, totals);
  expect(views.map(({ name }) => name)).toEqual(['Time', 'Share']);
  for (const { option, heightPx } of views) {
    const svg = chartSvg(option({ palette: TEST_PALETTE }), 800, heightPx);
    const texts = totals.map(({ timeMs }) => quantity(timeMs, 'ms'));
    expect(texts.filter((text) => !svg.includes(`>${text}<`))).toEqual([]);
  }
});
