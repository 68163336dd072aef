import { formatTimeMs } from '../../core/format.ts';
import type { ChartOption } from './echarts.ts';
import { AXIS, FRAME, seriesStyle, X_AXIS } from './style.ts';
import { textTooltip } from './tooltip.ts';

/** A result's samples in the order taken, where drift and outliers show, over their median. */
export function samplesOption(samplesMs: number[], medianMs: number): ChartOption {
  const { colour } = seriesStyle(0);
  const median = [1, samplesMs.length].map((x) => [x, medianMs]);
  return {
    ...FRAME,
    xAxis: {
      ...X_AXIS,
      type: 'value',
      name: 'Sample (dashed: the median)',
      min: 1,
      max: samplesMs.length,
      minInterval: 1,
      splitLine: { show: false },
    },
    yAxis: { ...AXIS, type: 'value', name: 'ms', scale: true, splitNumber: 3 },
    series: [
      {
        type: 'line',
        data: samplesMs.map((timeMs, index) => [index + 1, timeMs]),
        symbol: 'circle',
        symbolSize: 5,
        itemStyle: { color: colour },
        lineStyle: { width: 1 },
        emphasis: { disabled: true },
      },
      {
        type: 'line',
        data: median,
        silent: true,
        showSymbol: false,
        lineStyle: { color: 'var(--text-muted)', type: 'dashed', width: 1 },
      },
    ],
    tooltip: textTooltip((_series, index) => [
      `Sample ${index + 1}`,
      `${formatTimeMs(samplesMs[index] ?? null)} ms`,
    ]),
  };
}
