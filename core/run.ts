import { z } from 'zod';
import type { KernelFile } from './kernel-file.ts';
import type { Advice } from './advice/advice.ts';
import { environmentSchema } from './machine.ts';
import type { Result, Status } from './result.ts';
import { methodSchema } from './sweep.ts';

export const SOURCES = ['measured', 'imported', 'published'] as const;
export type Source = (typeof SOURCES)[number];

/** `interrupted`: the process that ran it ended, or could not go on, before the last result. */
export const RUN_STATES = ['running', 'done', 'cancelled', 'interrupted'] as const;
export type RunState = (typeof RUN_STATES)[number];

/** One sweep on one device. */
export const runSchema = z.object({
  /** Ten random hex digits, so that it holds across databases; a word for a published run. */
  id: z.string().min(1),
  name: z.string().min(1),
  source: z.enum(SOURCES),
  state: z.enum(RUN_STATES),
  /** ISO 8601 in UTC; null when it is not known. */
  createdAt: z.iso.datetime().nullable(),
  preset: z.string().nullable(),
  /** Runs that were asked for together, such as the two of `cpu-vs-gpu`, share a group. */
  groupId: z.string().nullable(),
  environment: environmentSchema,
  method: methodSchema.nullable(),
  /** Whose figures these are, for a published run. */
  credit: z.string().nullable(),
  notes: z.string(),
  /** The user's own labels. */
  tags: z.array(z.string()).default([]),
  plannedResults: z.int().nonnegative(),
});
export type Run = z.infer<typeof runSchema>;

export interface RunSummary extends Run {
  counts: Record<Status, number>;
}

export interface RunWithResults {
  run: Run;
  /** In the order of the plan. */
  results: Result[];
  /** The user's kernel that the run measured, if any. */
  kernelFile?: KernelFile;
}

/** What follows from a result's time and its run's device. Never stored. */
export interface Metrics {
  gflops: number | null;
  gbs: number | null;
  /** Which ceiling of the roofline is the lower one for this problem; null for an unknown card. */
  bound: 'compute' | 'memory' | null;
  /** Throughput over that ceiling: 1 is the peak. */
  shareOfPeak: number | null;
  /** Faster than the device can be, allowing for boost and for data that fits in its cache. */
  abovePeak: boolean;
  /** Short warnings, such as `above peak`, `fits in L2` and `throttled: power cap`. */
  warnings: string[];
  /** The baseline's time over this result's, among the run's results of the same shape. */
  speedup: number | null;
  /**
   * That baseline, such as `cublas fp32`: the library's result in the run's first precision. It
   * ends in `in layout NN` if its layout is another, and in `(above peak)` if it is that.
   */
  speedupBaseline: string | null;
}

/** A result as it is shown. */
export type RatedResult = Result & Metrics;

export interface RatedRun {
  run: Run;
  results: RatedResult[];
  /** The user's kernel that the run measured, if any. */
  kernelFile?: KernelFile;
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

export interface RunReport extends RatedRun {
  findings: Finding[];
  /** Only a complete run of `advise` has it. */
  advice?: Advice;
}
