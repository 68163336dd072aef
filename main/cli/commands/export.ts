import { Option, type Command } from 'commander';
import { UserError } from '../../../core/errors.ts';
import { RUN_HELP, databaseFile, examples, withLab, type JsonOption } from '../options.ts';
import { checkWritable, saveFile } from '../output-file.ts';
import { printDocument } from '../terminal.ts';

interface ExportOptions extends JsonOption {
  all?: true;
  format?: 'csv' | 'json';
  output?: string;
}

export function addExport(program: Command): void {
  const formatHelp = 'the format (default: json for a .json file, else csv)';
  program
    .command('export')
    .description('write runs as CSV or JSON')
    .argument('[runs...]', RUN_HELP)
    .option('--all', 'every run, the published ones included')
    .addOption(new Option('--format <format>', formatHelp).choices(['csv', 'json']))
    .addOption(new Option('--json', 'the same as --format json').conflicts('format'))
    .option('-o, --output <file>', 'write to a file instead of stdout')
    .addHelpText('after', examples('export 3fa9c2 -o run.csv', 'export --all --format json'))
    .action(exportRuns);
}

async function exportRuns(
  named: string[],
  options: ExportOptions,
  command: Command,
): Promise<void> {
  const { all = false, output = '-' } = options;
  if (all && named.length > 0) throw new UserError('Name some runs or give --all, but not both.');
  if (!all && named.length === 0) throw new UserError('Name the runs to export, or give --all.');
  if (output !== '-') checkWritable(output, databaseFile(command));
  const format = options.format ?? (options.json || /\.json$/i.test(output) ? 'json' : 'csv');

  await withLab(command, async ({ api }) => {
    const runIds = all ? (await api.listRuns({})).map(({ id }) => id) : named;
    const file = await api.exportRuns({ runIds, format });
    if (output === '-') printDocument(file.text);
    else saveFile(output, file);
  });
}
