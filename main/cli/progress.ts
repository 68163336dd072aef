/** A sweep's progress on stderr: a bar on a terminal, plain lines in a log. */
import cliProgress from 'cli-progress';
import type { Progress } from '../../core/api.ts';
import { formatTimeLeft } from '../../core/time-left.ts';
import type { Lab } from '../service/lab.ts';
import { plainText, tell } from './terminal.ts';

interface Display {
  show(progress: Progress): void;
  stop(): void;
}

/** Shows the lab's first active run until the returned function is called. */
export function showProgress(lab: Lab): () => void {
  const display = process.stderr.isTTY && process.env.TERM !== 'dumb' ? bar() : lines();
  let stopped = false;
  const unsubscribe = lab.subscribe((event) => {
    if (event.type !== 'progress') return;
    void lab.api.activeRuns({}).then(([progress]) => {
      if (progress && !stopped) display.show(progress);
    });
  });
  return () => {
    stopped = true;
    unsubscribe();
    display.stop();
  };
}

function bar(): Display {
  const view = new cliProgress.SingleBar(
    {
      format: '{bar} {value}/{total}  {duration_formatted}  {left}  {device}  {current}',
      barsize: 24,
      clearOnComplete: true,
      // Cut long lines instead of turning the terminal's wrapping off, which a kill would leave off.
      linewrap: true,
    },
    cliProgress.Presets.shades_classic,
  );
  return {
    show({ finishedResults, plannedResults, deviceId, current, timeLeftS }) {
      const left = formatTimeLeft(timeLeftS);
      const words = { device: deviceId, current: plainText(current), left };
      if (!view.isActive) view.start(plannedResults, finishedResults, words);
      view.setTotal(plannedResults);
      view.update(finishedResults, words);
    },
    stop: () => view.stop(),
  };
}

function lines(): Display {
  let last = '';
  return {
    show({ finishedResults, plannedResults, deviceId, current, timeLeftS }) {
      const left = timeLeftS === null ? '' : ` (${formatTimeLeft(timeLeftS)})`;
      const line = `${deviceId}: ${current}`;
      if (line !== last) tell(`[${finishedResults}/${plannedResults}] ${line}${left}`);
      last = line;
    },
    stop: () => undefined,
  };
}
