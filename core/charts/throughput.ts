/** The ECharts option of a plot of throughput against size. */
import { formatRate, formatTimeMs, problemLabel } from '../format.ts';
import type { ChartOption, Palette, SeriesOption, View } from './option.ts';
import type { Plot, Point, Series } from './plot.ts';
import { FRAME, seriesStyle, xAxisStyle, yAxisStyle } from './style.ts';

/** More markers than this in a series hide its line, and are slow to draw. */
const MOST_MARKERS = 200;

const LABEL = { show: true, position: 'top', fontSize: 11 } as const;
const ABOVE_PEAK_LABEL = { ...LABEL, formatter: 'above peak' };

function xAxisOf({ axis, shapes, series }: Plot, palette: Palette): ChartOption['xAxis'] {
  const shared = { ...xAxisStyle(palette), name: axis === 'shapes' ? 'Shape' : 'Size' };
  if (axis !== 'log')
    return { ...shared, type: 'category', data: shapes, splitLine: { show: false } };
  const firstSizes = series.map(({ points }) => points[0]?.x ?? 1);
  const lastSizes = series.map(({ points }) => points.at(-1)?.x ?? 1);
  return {
    ...shared,
    type: 'log',
    logBase: 2,
    min: 2 ** Math.floor(Math.log2(Math.min(...firstSizes))),
    max: 2 ** Math.ceil(Math.log2(Math.max(...lastSizes))),
    axisLabel: { ...shared.axisLabel, formatter: (size: number) => String(Math.round(size)) },
  };
}

function seriesOption(
  { name, styleIndex, points }: Series,
  plot: Plot,
  { logScale, palette }: ThroughputView,
): SeriesOption {
  const style = seriesStyle(styleIndex, palette);
  const shared = {
    name,
    itemStyle: { color: style.colour },
    // ECharts cannot work out a lighter shade of a CSS variable.
    emphasis: { itemStyle: { color: style.colour }, lineStyle: { color: style.colour } },
    labelLayout: { hideOverlap: true },
    data: points.map(({ x, rate, result }) => ({
      value: [x, rate],
      ...(result.abovePeak && { label: { ...ABOVE_PEAK_LABEL, color: palette.bad } }),
      tip: describe(name, { x, rate, result }, plot),
    })),
  };
  // A bar's length means nothing on a log scale.
  if (plot.axis === 'shapes' && !logScale) {
    const label = { ...LABEL, formatter: style.glyph, color: style.colour };
    return { ...shared, type: 'bar', barMaxWidth: 36, label };
  }
  return {
    ...shared,
    type: 'line',
    symbol: `path://${style.path}`,
    symbolSize: 9,
    showSymbol: plot.axis === 'shapes' || points.length <= MOST_MARKERS,
    showAllSymbol: true,
    lineStyle: { width: plot.axis === 'shapes' ? 0 : 1.75 },
  };
}

function describe(seriesName: string, { rate, result }: Point, { unit }: Plot): string[] {
  const figures = `${formatRate(rate)} ${unit} in ${formatTimeMs(result.timeMs)} ms`;
  return [seriesName, problemLabel(result.problem), figures, ...result.warnings];
}

export interface ThroughputView extends View {
  logScale: boolean;
}

export function throughputOption(plot: Plot, view: ThroughputView): ChartOption {
  const { logScale, hidden, palette } = view;
  const shown = plot.series.filter(({ name }) => !hidden?.has(name));
  return {
    ...FRAME,
    xAxis: xAxisOf(plot, palette),
    yAxis: {
      ...yAxisStyle(palette),
      type: logScale ? 'log' : 'value',
      name: plot.unit,
    },
    series: shown.map((series) => seriesOption(series, plot, view)),
  };
}
