/** Where a workload's time goes: a bar for each total, stacked by layer. */
import type { RatedResult } from '../../analysis/metrics.ts';
import { layersOf, layerTimeMs, sumOf, tokensText, type Total } from '../../analysis/totals.ts';
import { formatPercent } from '../../model/format.ts';
import { distinct } from '../../model/grouping.ts';
import { quantity } from '../../model/units.ts';
import { barsFrame, barsHeightPx } from '../charts/bars.ts';
import type { Figure } from '../charts/figure.ts';
import type { ChartOption, SeriesOption, View } from '../charts/option.ts';
import { painted, seriesStyle, textStyle, xAxisStyle } from '../charts/style.ts';
import { totalCell } from './tables.ts';

/** One for each colour. */
const MOST_LAYERS = 10;
const OTHERS = 'other layers';
const MOST_BARS = 48;
const BAR_PX = 28;
const PARTIAL_OPACITY = 0.4;

interface Bar {
  name: string;
  total: Total;
  /** By the series' name. */
  timesMs: Map<string, number>;
}

function barName({ tokens, pass, kernel }: Total, all: Total[]): string {
  const hasKernels = distinct(all, (total) => total.kernel).length > 1;
  return [tokens !== null && tokensText(tokens), pass, hasKernels && kernel]
    .filter(Boolean)
    .join(' · ');
}

/** The layers that are named: all of them, or those with the largest shares. */
function namedLayers(totals: Total[], results: RatedResult[]): string[] {
  const shares = new Map<string, number>();
  for (const total of totals) {
    for (const { label = '', ...layer } of layersOf(total, results)) {
      shares.set(label, (shares.get(label) ?? 0) + (layerTimeMs(layer) ?? 0) / total.measuredMs);
    }
  }
  if (shares.size <= MOST_LAYERS) return [...shares.keys()];
  const largestFirst = [...shares].sort(([, a], [, b]) => b - a);
  return [...largestFirst.slice(0, MOST_LAYERS - 1).map(([label]) => label), OTHERS];
}

function barOf(total: Total, all: Total[], results: RatedResult[], names: string[]): Bar {
  const byName = Map.groupBy(layersOf(total, results), ({ label = '' }) =>
    names.includes(label) ? label : OTHERS,
  );
  const times = Array.from(byName, ([name, own]) => [name, sumOf(own.map(layerTimeMs))] as const);
  return { name: barName(total, all), total, timesMs: new Map(times) };
}

function stackOption(bars: Bar[], names: string[], isShare: boolean, view: View): ChartOption {
  const { palette, hidden } = view;
  const layers = names.flatMap((name, index): SeriesOption[] => {
    const data = bars.map(({ name: row, total, timesMs }) => {
      const timeMs = timesMs.get(name) ?? 0;
      const share = timeMs / total.measuredMs;
      const tip = [name, row, `${quantity(timeMs, 'ms')}, ${formatPercent(share)}`];
      const opacity = total.timeMs === null ? PARTIAL_OPACITY : 1;
      return { value: isShare ? share : timeMs, tip, itemStyle: { opacity } };
    });
    const colours = painted(seriesStyle(index, palette).colour);
    return hidden?.has(name) ? [] : [{ type: 'bar', stack: 'all', name, data, ...colours }];
  });
  // Bars of no length carry the totals to the ends of the stacks, which rounding can put past 100 %.
  const ends = bars.map(({ total }) => {
    const { text } = totalCell(total, (timeMs) => quantity(timeMs, 'ms'));
    const said = total.timeMs === null ? `${text ?? ''}, partial` : (text ?? '');
    const style = textStyle(total.timeMs === null || total.abovePeak ? palette.bad : palette.text);
    const label = { ...style, show: true, position: 'right', formatter: () => said } as const;
    return { value: 0, label };
  });
  const rows = bars.map(({ name }) => name);
  const timesMs = bars.map(({ total }) => total.measuredMs);
  const frame = barsFrame(rows, 'ms', timesMs, palette);
  const axis = xAxisStyle(palette);
  const axisLabel = { ...axis.axisLabel, formatter: formatPercent };
  return {
    ...frame,
    ...(isShare && { xAxis: { ...axis, type: 'value', max: 1, name: 'Of the total', axisLabel } }),
    series: [...layers, { type: 'bar', stack: 'all', data: ends, silent: true, clip: false }],
  };
}

export function layersFigure(results: RatedResult[], all: Total[]): Figure {
  const measured = all.filter(({ measuredMs }) => measuredMs > 0);
  const totals = measured.slice(0, MOST_BARS);
  const names = namedLayers(totals, results);
  const bars = totals.map((total) => barOf(total, all, results, names));
  const views = ['Time', 'Share'].map((name) => ({
    name,
    legend: names.map((layer, styleIndex) => ({ name: layer, styleIndex })),
    heightPx: barsHeightPx(bars.length, BAR_PX),
    option: (view: View) => stackOption(bars, names, name === 'Share', view),
  }));
  const pale = totals.some(({ timeMs }) => timeMs === null) ? ' A pale bar lacks layers.' : '';
  const rest = measured.length > MOST_BARS ? ` The first ${MOST_BARS} totals are drawn.` : '';
  return {
    title: 'Where the time goes',
    caption: `Each layer’s time by its count, with the total at the end of the bar.${pale}${rest}`,
    choice: 'as',
    views: bars.length > 0 ? views : [],
  };
}
