import type { Command } from 'commander';
import type { RunSummary } from '../../../core/run.ts';
import { JSON_FLAG, examples, withLab, type JsonOption } from '../options.ts';
import { known, table, type Column } from '../table.ts';
import { print, printJson } from '../terminal.ts';
import { describeCounts, localTime } from '../views/run.ts';

const COLUMNS: Column<RunSummary>[] = [
  { title: 'id', cell: (run) => run.id },
  { title: 'name', cell: (run) => run.name },
  { title: 'source', cell: (run) => run.source },
  { title: 'device', cell: (run) => run.environment.device.name },
  { title: 'date', cell: (run) => known(run.createdAt, localTime) },
  { title: 'state', cell: (run) => run.state },
  { title: 'results', cell: (run) => describeCounts(run.counts) },
];

export function addList(program: Command): void {
  program
    .command('list')
    .description('the saved runs, newest first, then the published ones')
    .option(...JSON_FLAG)
    .addHelpText('after', examples('list', 'list --db team.db --json'))
    .action(({ json }: JsonOption, command: Command) =>
      withLab(command, async ({ api }) => {
        const runs = await api.listRuns({});
        if (json) printJson(runs);
        else print(table(COLUMNS, runs));
      }),
    );
}
