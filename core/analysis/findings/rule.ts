/** What a rule is given and returns, and the wording that rules share. */
import { formatRatio } from '../../model/format.ts';
import type { Precision } from '../../model/problem.ts';
import type { RatedResult, RatedRun, Timed } from '../metrics.ts';
import type { Total } from '../totals.ts';

export type Sound = Timed<RatedResult>;

export interface Evidence extends RatedRun {
  /** The results that a claim about speed may rest on: right, timed well enough, and not above peak. */
  sound: Sound[];
  /** None unless the run is a workload's. */
  totals: Total[];
}

export interface Claim extends Pick<Finding, 'level' | 'text'> {
  results: RatedResult[];
}

/** Says nothing unless the data bears it out. */
export type Rule = (evidence: Evidence) => Claim[];

/**
 * Two runs of the same work differ by up to this share, so less is no finding.
 * A comparison's default is finer, since its user can change it.
 */
export const LEAST_DIFFERENCE = 0.05;

/** Too few samples were taken for an interval. Other people's figures never have one, or samples. */
export function lacksInterval({ sampling, timeLowMs }: Sound): boolean {
  return sampling !== null && timeLowMs === null;
}

/** The least and the most times as fast as `baseline` that the intervals allow. */
function gainRange(result: Sound, baseline: Sound): [number, number] {
  if (lacksInterval(result) || lacksInterval(baseline)) return [0, Infinity];
  return [
    (baseline.timeLowMs ?? baseline.timeMs) / (result.timeHighMs ?? result.timeMs),
    (baseline.timeHighMs ?? baseline.timeMs) / (result.timeLowMs ?? result.timeMs),
  ];
}

/** Faster by more than runs differ, and by more than the intervals reach, where those are known. */
export function isClearlyFaster(fast: Sound, slow: Sound): boolean {
  const [least] = gainRange(fast, slow);
  return least > 1 && slow.timeMs > fast.timeMs * (1 + LEAST_DIFFERENCE);
}

/** Neither is clearly faster, yet the intervals leave room for a difference that would matter. */
export function isUnclear(a: Sound, b: Sound): boolean {
  if (isClearlyFaster(a, b) || isClearlyFaster(b, a)) return false;
  const [least, most] = gainRange(a, b);
  return Math.max(most, 1 / least) > 1 + 2 * LEAST_DIFFERENCE;
}

/** How many times as fast as the baseline: `14.1×`. */
export function timesAsFast(result: Sound, baseline: Sound): string {
  return formatRatio(baseline.timeMs / result.timeMs);
}

export function precisionName(precision: Precision): string {
  return precision.toUpperCase();
}

/** `88%`, or `88% to 92%`. */
export function spanOf(values: number[], format: (value: number) => string): string {
  const sorted = values.toSorted((a, b) => a - b);
  const ends = [sorted[0], sorted.at(-1)].flatMap((end) => (end === undefined ? [] : format(end)));
  return [...new Set(ends)].join(' to ');
}

/** Something that a run shows, computed from its results. Never stored. */
export interface Finding {
  /** The rule that found it, such as `odd-size`. */
  rule: string;
  /** `problem`: a figure cannot be trusted. `caution`: the conditions bear on the figures. */
  level: 'problem' | 'caution' | 'insight';
  text: string;
  /** The places in `results` of the results that it rests on, counted from 0. */
  rows: number[];
}
