/** The built-in runs. They are never written to a database, so a later version can correct them. */
import { defaultOutputType } from '../core/problem.ts';
import { makeResult, STATUSES, type Result, type Status } from '../core/result.ts';
import type { Run, RunSummary, RunWithResults } from '../core/run.ts';
import { PUBLICATIONS, type Figure, type Publication } from './published-figures.ts';

function toResult(kernel: string, [op, precision, m, n, k, timeMs]: Figure): Result {
  const problem = {
    op,
    precision,
    outputType: defaultOutputType(precision),
    m,
    n,
    k,
    layout: null,
    order: null,
    lda: null,
    ldb: null,
    ldc: null,
    alpha: null,
    beta: null,
    cache: null,
    transfers: null,
  };
  return makeResult({ problem, kernel, status: 'ok', timeMs });
}

function toRun({ id, name, device, driver, libraries, credit, notes, rows }: Publication): Run {
  return {
    id,
    name,
    source: 'published',
    state: 'done',
    createdAt: null,
    preset: null,
    groupId: null,
    environment: {
      device: {
        id: null,
        ...device,
        computeCapability: null,
        processors: null,
        maxClockMhz: null,
        memoryBytes: null,
        bandwidthGbs: null,
        cacheBytes: null,
      },
      driver: driver ?? null,
      libraries: { ...libraries },
      cpu: null,
      host: null,
      os: null,
      appVersion: null,
    },
    method: null,
    credit,
    notes,
    plannedResults: rows.length,
  };
}

export function publishedRun(runId: string): RunWithResults | null {
  const publication = PUBLICATIONS.find(({ id }) => id === runId);
  if (publication === undefined) return null;
  const results = publication.rows.map((row) => toResult(publication.kernel, row));
  return { run: toRun(publication), results };
}

export function publishedSummaries(): RunSummary[] {
  const none = Object.fromEntries(STATUSES.map((status) => [status, 0])) as Record<Status, number>;
  return PUBLICATIONS.map((publication) => ({
    ...toRun(publication),
    counts: { ...none, ok: publication.rows.length },
  }));
}
