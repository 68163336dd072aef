/** The look that all charts share. Colours are CSS variables, so SVG follows the theme by itself. */
import type { ChartOption } from './echarts.ts';

const COLOUR_COUNT = 7;

/** Their count shares no factor with the colours', so that a colour and a shape meet again late. */
const MARKERS = [
  { glyph: '●', path: 'M0 5A5 5 0 1 0 10 5A5 5 0 1 0 0 5Z' },
  { glyph: '■', path: 'M0 0H10V10H0Z' },
  { glyph: '▲', path: 'M5 0L10 10H0Z' },
  { glyph: '◆', path: 'M5 0L10 5L5 10L0 5Z' },
  { glyph: '▼', path: 'M0 0H10L5 10Z' },
  { glyph: '✚', path: 'M3 0H7V3H10V7H7V10H3V7H0V3H3Z' },
] as const;

export interface SeriesStyle {
  colour: string;
  /** The marker, as an SVG path in a 10×10 box. */
  path: string;
  /** The same shape as a character, for the top of a bar. */
  glyph: string;
}

export function seriesStyle(index: number): SeriesStyle {
  const marker = MARKERS[index % MARKERS.length] ?? MARKERS[0];
  return { colour: `var(--series-${index % COLOUR_COUNT})`, ...marker };
}

const TEXT = { color: 'var(--text-muted)', fontSize: 11 };

export const AXIS = {
  axisLabel: { ...TEXT, hideOverlap: true },
  axisLine: { lineStyle: { color: 'var(--border-strong)' } },
  splitLine: { lineStyle: { color: 'var(--border)' } },
  nameTextStyle: TEXT,
};

export const X_AXIS = { ...AXIS, nameLocation: 'middle', nameGap: 26 } as const;

export const FRAME = {
  animation: false,
  textStyle: { fontFamily: 'inherit' },
  grid: { left: 56, right: 32, top: 32, bottom: 44 },
} satisfies ChartOption;
