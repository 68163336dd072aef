/** What `run` and `resume` share: follow sweeps to their end, then report on them. */
import type { Command } from 'commander';
import type { RunReport } from '../../../core/analysis/findings/index.ts';
import type { StartedRuns } from '../../../core/api/sweeps.ts';
import { comparisonDocument } from '../../../core/display/comparison-document.ts';
import { isFailure } from '../../../core/model/result.ts';
import { isHealthCheck } from '../../../core/planning/health.ts';
import type { Lab } from '../../service/lab.ts';
import { databaseFile, withLab, type JsonOption } from './options.ts';
import { checkWritable, saveFile } from './output-file.ts';
import { showProgress } from './progress.ts';
import { stopRequested } from './signals.ts';
import { EXIT, printBlocks, printJson, tell } from './terminal.ts';
import { documentBlocks } from './views/document.ts';
import { healthBlock } from './views/health.ts';
import { resultBlocks } from './views/results.ts';
import { runHeading, statusCounts } from './views/run.ts';

export interface ReportOptions extends JsonOption {
  csv?: string;
}

export interface Started extends StartedRuns {
  /** The id of an earlier run to compare these with. */
  baselineId?: string;
  /** Prints the runs, in place of the usual tables or JSON. */
  print?: (reports: RunReport[]) => void;
}

export const CSV_FLAG = ['--csv <file>', 'also write the results to a CSV file'] as const;

export async function followSweep(
  command: Command,
  options: ReportOptions,
  start: (lab: Lab) => Promise<Started>,
): Promise<void> {
  if (options.csv !== undefined) checkWritable(options.csv, databaseFile(command));
  const stop = stopRequested();
  await withLab(command, async (lab) => {
    const hideProgress = showProgress(lab);
    const started = await startUnlessStopped(lab, start(lab), stop).catch((error: unknown) => {
      hideProgress();
      throw error;
    });
    if (started === null) {
      hideProgress();
      process.exitCode = await stop;
      return;
    }
    const { runIds, refusals = [] } = started;
    const endings = runIds.map((runId) => lab.api.awaitRun({ runId }));
    const ending = await Promise.race([Promise.allSettled(endings), stop]);
    const wasStopped = typeof ending === 'number';
    if (wasStopped) await Promise.all(runIds.map((runId) => lab.api.cancelRun({ runId })));
    hideProgress();

    try {
      const reports = await report(lab, started, options);
      const anyFailure = reports.some(({ results }) => results.some(isFailure));
      if (wasStopped) process.exitCode = ending;
      else if (refusals.length > 0) process.exitCode = EXIT.badInput;
      else if (anyFailure) process.exitCode = EXIT.failure;
    } finally {
      for (const refusal of refusals) tell(`gemmlab: ${refusal}`);
      // Why a run broke off matters more than whatever its report then met.
      await Promise.all(endings);
    }
  });
}

/** A stop gives up the targets that are still awaited. Null if no other has begun to measure. */
async function startUnlessStopped(
  { api }: Lab,
  starting: Promise<Started>,
  stop: Promise<number>,
): Promise<Started | null> {
  const first = await Promise.race([starting, stop]);
  if (typeof first !== 'number') return first;
  if ((await api.activeRuns({})).length === 0) return null;
  await Promise.all((await api.connections({})).map(({ id }) => api.cancelConnection({ id })));
  return starting;
}

async function report(lab: Lab, started: Started, options: ReportOptions): Promise<RunReport[]> {
  const { runIds, baselineId } = started;
  const compared = baselineId === undefined ? runIds : [baselineId, ...runIds];
  const runs = await Promise.all(runIds.map((runId) => lab.api.getRun({ runId })));
  const comparable = compared.length > 1 && runs.every(({ run }) => run.state === 'done');
  const comparison = comparable ? await lab.api.compareRuns({ runIds: compared }) : null;
  const [first] = runs;
  if (started.print) {
    started.print(runs);
  } else if (first && isHealthCheck(first.run)) {
    await reportHealth(lab, first.run.id, options);
  } else if (options.json) {
    printJson({ runs, comparison });
  } else {
    const tables = runs.flatMap((shown) => [
      [runHeading(shown.run), shown.run.notes].filter((line) => line !== ''),
      ...resultBlocks(shown),
    ]);
    printBlocks([...tables, ...(comparison ? documentBlocks(comparisonDocument(comparison)) : [])]);
  }
  for (const run of runs) tell(closingLine(run));
  if (runs.some(needsCpuPrecision)) tell('The CPU measured nothing: try --precision fp32.');
  if (options.csv !== undefined) {
    await saveFile(options.csv, lab.exportStream({ runIds, format: 'csv' }).pieces);
  }
  return runs;
}

async function reportHealth({ api }: Lab, runId: string, { json }: JsonOption): Promise<void> {
  const cards = await api.getHealth({ runId });
  if (json) printJson({ cards });
  else printBlocks(cards.map(healthBlock));
  if (cards.some(({ verdict }) => verdict !== 'pass')) process.exitCode = EXIT.failure;
}

/** A model's or a trace's own precision is usually a GPU's. */
function needsCpuPrecision({ run, results }: RunReport): boolean {
  if (run.state !== 'done' || run.environment.device.kind !== 'cpu') return false;
  return results.every(
    ({ status, problem }) =>
      status === 'unsupported' && !['fp64', 'fp32'].includes(problem.precision),
  );
}

function closingLine({ run, results }: RunReport): string {
  if (run.state === 'done') return `Saved as run ${run.id}: ${statusCounts(results)}.`;
  const state = run.state === 'cancelled' ? 'cancelled' : 'interrupted';
  const kept = `${results.length} of ${run.plannedResults} results are kept`;
  return `Run ${run.id} was ${state}; ${kept}. "gemmlab resume ${run.id}" completes it.`;
}
