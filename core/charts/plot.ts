/** Sorts results into plots of throughput against size. It knows nothing of the chart library. */
import { seriesLabel } from '../format.ts';
import { isVectorOp, shapeLabel, type Problem } from '../problem.ts';
import type { RatedResult } from '../run.ts';

/** The results of one run. `name` tells it from the others in an overlay. */
export interface Layer {
  name: string | null;
  results: RatedResult[];
}

export interface Point {
  /** The size on a log axis, or the place among the plot's `shapes`. */
  x: number;
  rate: number;
  result: RatedResult;
}

export interface Series {
  name: string;
  styleIndex: number;
  points: Point[];
}

export type Unit = 'GFLOP/s' | 'GB/s';

/**
 * `log`: sizes on a log axis. `steps`: sizes evenly spaced, since some are too close to be told
 * apart otherwise. `shapes`: shapes that one number does not describe, so no line joins them.
 */
export type SizeAxis = 'log' | 'steps' | 'shapes';

export interface Plot {
  unit: Unit;
  axis: SizeAxis;
  /** The label of every shape that has a point, in order along the axis. */
  shapes: string[];
  series: Series[];
}

/** Sizes nearer than this ratio would share a spot on a log axis. */
const LEAST_VISIBLE_RATIO = 1.02;
/** Beyond this many, sizes are a curve to be seen whole rather than points to be told apart. */
const MOST_STEPS = 64;

interface Entry {
  seriesName: string;
  rate: number;
  result: RatedResult;
}

/** GEMM is rated by its arithmetic. The other operations only move memory. */
function unitOf({ op }: Problem): Unit {
  return op === 'gemm' ? 'GFLOP/s' : 'GB/s';
}

function hasOneSize({ op, m, n, k }: Problem): boolean {
  if (isVectorOp(op)) return true;
  return (op === 'gemv' || n === m) && (op === 'rowsum' || k === m);
}

function sizeAxisOf(problems: Problem[]): SizeAxis {
  if (!problems.every(hasOneSize)) return 'shapes';
  const sizes = [...new Set(problems.map(({ m }) => m))].sort((a, b) => a - b);
  if (sizes.length > MOST_STEPS) return 'log';
  const crowded = sizes.some((size, i) => size < LEAST_VISIBLE_RATIO * (sizes[i - 1] ?? 0));
  return crowded || sizes.length === 1 ? 'steps' : 'log';
}

function bySize({ result: { problem: a } }: Entry, { result: { problem: b } }: Entry): number {
  return a.m * a.n * a.k - b.m * b.n * b.k || a.m - b.m || a.n - b.n;
}

function entriesOf({ name, results }: Layer, unit: Unit): Entry[] {
  return results.flatMap((result) => {
    const rate = unit === 'GFLOP/s' ? result.gflops : result.gbs;
    if (result.status !== 'ok' || rate === null || unitOf(result.problem) !== unit) return [];
    const label = seriesLabel(result);
    return [{ seriesName: name === null ? label : `${name} · ${label}`, rate, result }];
  });
}

function plotOf(entries: Entry[], unit: Unit): Plot {
  const axis = sizeAxisOf(entries.map(({ result }) => result.problem));
  const shapes = [
    ...new Set(entries.toSorted(bySize).map(({ result }) => shapeLabel(result.problem))),
  ];
  const places = new Map(shapes.map((label, place) => [label, place]));
  const toPoint = ({ rate, result }: Entry): Point => {
    const x = axis === 'log' ? result.problem.m : (places.get(shapeLabel(result.problem)) ?? 0);
    return { x, rate, result };
  };
  const groups = Map.groupBy(entries, ({ seriesName }) => seriesName);
  const series = [...groups].map(([name, group], index) => ({
    name,
    styleIndex: index,
    points: group.toSorted(bySize).map(toPoint),
  }));
  return { unit, axis, shapes, series };
}

/** One plot for each unit in which there is an `ok` result. */
export function throughputPlots(layers: Layer[]): Plot[] {
  return (['GFLOP/s', 'GB/s'] as const).flatMap((unit) => {
    const entries = layers.flatMap((layer) => entriesOf(layer, unit));
    return entries.length > 0 ? [plotOf(entries, unit)] : [];
  });
}

/** On a linear axis, a series this many times slower than the best lies flat on the floor. */
const WIDEST_LINEAR_RATIO = 40;

export function needsLogScale({ series }: Plot): boolean {
  const peaks = series.map(({ points }) =>
    points.reduce((top, { rate }) => Math.max(top, rate), 0),
  );
  return Math.max(...peaks) > WIDEST_LINEAR_RATIO * Math.min(...peaks);
}
