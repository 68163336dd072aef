/** Nsight Compute's command line: where it is, what to tell it, and how to read what it prints. */
import Papa from 'papaparse';
import { METRICS } from '../../../core/hardware/counters.ts';
import { bareName } from '../../../core/kernels/launched.ts';
import { ReasonError } from '../../../core/model/errors.ts';
import type { LibraryStatus } from '../../../core/model/machine.ts';
import type { ExactProblem } from '../../../core/model/problem.ts';
import type { CountedLaunch } from '../../../core/model/profile.ts';
import { matching, type Places } from '../discovery/places.ts';
import { foundLibrary, missingLibrary } from '../discovery/search.ts';
import { findTools, searchedFolders } from '../inspection/tools.ts';

/** Where its own installer puts it, outside any toolkit. */
const [OWN_FOLDER, OWN_PROGRAM] =
  process.platform === 'win32'
    ? ['C:/Program Files/NVIDIA Corporation', 'Nsight Compute */target/windows-desktop-*/ncu.exe']
    : ['/opt/nvidia/nsight-compute', '*/ncu'];

/** Each takes about a third of a second, and a library may launch one for each of many groups. */
export const MOST_LAUNCHES = 32;

const NO_RIGHT = 'ERR_NVGPUCTRPERM';
const RIGHT_CURE =
  process.platform === 'win32'
    ? "Allow access to them for all users in the NVIDIA Control Panel's developer settings."
    : 'Run as root (in a container, with --cap-add SYS_ADMIN), or put `options nvidia NVreg_RestrictProfilingToAdminUsers=0` in a file in /etc/modprobe.d and reboot.';

export function ncuStatus(prefixes: Places): LibraryStatus {
  const [path] = [...findTools(prefixes, 'ncu'), ...matching(OWN_FOLDER, OWN_PROGRAM)];
  if (path) return foundLibrary('ncu', path, null);
  return missingLibrary('ncu', {
    problem: 'Nsight Compute (ncu) was not found. It serves only to profile.',
    searched: [...searchedFolders(prefixes), OWN_FOLDER],
    cure: 'Run `conda install -c conda-forge nsight-compute`, or set GEMMLAB_CUDA_PATH to a CUDA toolkit.',
  });
}

export function ncuFlags({ cache }: Pick<ExactProblem, 'cache'>, logFile: string): string[] {
  return [
    // Its default would lock the clocks, for everyone who uses the card.
    ['--clock-control', 'none'],
    ['--cache-control', cache === 'cold' ? 'all' : 'none'],
    ['--profile-from-start', 'off'],
    // Python's kernels are launched by a child of the engine.
    ['--target-processes', 'all'],
    ['--launch-count', String(MOST_LAUNCHES + 1)],
    ['--metrics', METRICS.join()],
    ['--csv'],
    // Node makes the stdout that they share non-blocking, and ncu drops what does not fit at once.
    ['--log-file', logFile],
  ].flat();
}

type Row = Partial<Record<'ID' | 'Kernel Name' | 'Metric Name' | 'Metric Value', string>>;

/** @param lines All that ncu printed. A metric that the card lacks is `n/a` there, and left out. */
export function countedLaunches(lines: string[]): CountedLaunch[] {
  const table = lines.filter((line) => line.startsWith('"')).join('\n');
  const { data } = Papa.parse<Row>(table, { header: true, delimiter: ',' });
  return [...Map.groupBy(data, (row) => row.ID).values()].map((rows) => {
    const values = rows.map((row): [string, number] => [
      row['Metric Name'] ?? '',
      parseFloat(row['Metric Value']?.replaceAll(',', '') ?? ''),
    ]);
    return {
      name: bareName(rows[0]?.['Kernel Name'] ?? ''),
      counters: Object.fromEntries(values.filter(([, value]) => Number.isFinite(value))),
    };
  });
}

/** What ncu complained of; null if nothing. */
export function complaintIn(lines: string[]): ReasonError | null {
  const errors = lines.flatMap((line) => /^==ERROR== (.*)/.exec(line)?.[1] ?? []);
  if (errors.some((error) => error.startsWith(NO_RIGHT))) {
    const what = `This user may not read the card's counters (${NO_RIGHT}).`;
    return new ReasonError(`${what} ${RIGHT_CURE}`, 'no-profiler');
  }
  return errors.length > 0 ? new ReasonError(`ncu failed: ${errors.join(' ')}`) : null;
}
