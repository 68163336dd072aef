import type { RunSummary } from '../../core/run.ts';
import { countTags } from '../run/result-columns.ts';
import { hrefOf } from '../shell/routes.ts';
import { deviceName, formatDate, runTags } from '../ui/run-text.ts';
import type { Column } from '../ui/table.ts';

const SHARED_COLUMNS: Column<RunSummary>[] = [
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
];

export const OWN_COLUMNS: Column<RunSummary>[] = [
  ...SHARED_COLUMNS,
  { header: 'Date', cell: ({ createdAt }) => ({ text: formatDate(createdAt) }) },
];

export const PUBLISHED_COLUMNS: Column<RunSummary>[] = [
  ...SHARED_COLUMNS,
  { header: 'Credit', kind: 'prose', cell: ({ credit }) => ({ note: credit }) },
];
