import type { RunSummary } from '../../core/run.ts';
import { countTags } from '../run/result-columns.ts';
import { hrefOf } from '../shell/routes.ts';
import { deviceName, formatDate, runTags } from '../ui/run-text.ts';
import type { Column } from '../ui/table.ts';

export const HISTORY_COLUMNS: Column<RunSummary>[] = [
  {
    header: 'Run',
    kind: 'prose',
    cell: ({ id, name }) => ({ text: name, href: hrefOf({ page: 'run', runId: id }), note: id }),
  },
  { header: 'Device', kind: 'prose', cell: (run) => ({ text: deviceName(run) }) },
  { header: 'Source', cell: (run) => ({ tags: runTags(run) }) },
  {
    header: 'Results',
    kind: 'prose',
    cell: ({ counts }) => ({ tags: countTags((status) => counts[status]) }),
  },
  {
    header: 'Date or credit',
    kind: 'prose',
    cell: ({ createdAt, credit }) => ({ text: formatDate(createdAt), note: credit }),
  },
];
