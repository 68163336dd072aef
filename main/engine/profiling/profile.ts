/**
 * A profiler must be there from a process's start. So the engine that is asked holds the device's
 * lock, and starts a second engine under ncu, which makes the call and ends.
 */
import { mkdtempDisposable, readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ReasonError } from '../../../core/model/errors.ts';
import type { Machine } from '../../../core/model/machine.ts';
import type { CountedLaunch } from '../../../core/model/profile.ts';
import { readLines } from '../lines.ts';
import { localEngine, spawnApart } from '../process.ts';
import { replySchema, type ProfiledCall, type Reply, type Request } from '../protocol.ts';
import { complaintIn, countedLaunches, MOST_LAUNCHES, ncuFlags } from './ncu.ts';

/** Volta. */
const FIRST_WITH_NCU = 70;

/** The path of ncu, if it can profile this machine's device. */
export function profilerFor({ selected, libraries }: Machine): string {
  const refusal = (why: string): Error => new ReasonError(why, 'no-profiler');
  if (selected.computeCapability === null) {
    throw refusal('Nsight Compute profiles GPU kernels, and this ran on the CPU.');
  }
  if (selected.computeCapability < FIRST_WITH_NCU) {
    throw refusal('Nsight Compute needs a GPU of compute capability 7.0 or later.');
  }
  const ncu = libraries.find(({ name }) => name === 'ncu');
  if (!ncu?.path) throw refusal([ncu?.problem, ncu?.cure].join(' '));
  return ncu.path;
}

/**
 * The second engine ends once nobody reads its replies, so ending this engine ends it, and with it ncu.
 * @param opening The request that opened this engine.
 * @param onWorking Passes on each sign of life, so that the service's time limit applies.
 */
export async function profile(
  ncu: string,
  opening: Request,
  call: ProfiledCall,
  onWorking: (reply: Reply) => void,
): Promise<CountedLaunch[]> {
  // ncu writes numbers as the locale does.
  const engine = localEngine({ LC_ALL: 'C.UTF-8' });
  await using folder = await mkdtempDisposable(join(tmpdir(), 'gemmlab-ncu-'));
  const logFile = join(folder.path, 'ncu.log');
  const args = [...ncuFlags(call.problem, logFile), engine.program, ...engine.args];
  const { child, stderr } = spawnApart({ program: ncu, args, env: engine.env });
  const printed: string[] = [];
  const errors: string[] = [];
  const onLine = (line: string): void => {
    if (!line.startsWith('{')) return void printed.push(line);
    const reply = replySchema.parse(JSON.parse(line));
    if (reply.type === 'working') onWorking(reply);
    if (reply.type === 'error') errors.push(reply.message);
  };
  readLines(child.stdout, onLine, () => child.kill());
  const requests: Request[] = [opening, { ...call, type: 'call' }];
  child.stdin.end(requests.map((request) => `${JSON.stringify(request)}\n`).join(''));
  await new Promise((resolve, reject) => child.on('close', resolve).on('error', reject));
  // An ncu that fails at its start writes no log.
  const log = await readFile(logFile, 'utf8').catch(() => '');
  printed.push(...log.split(/\r?\n/));

  const complaint = complaintIn(printed);
  if (complaint) throw complaint;
  if (errors.length > 0) throw new Error(errors.join(' '));
  const launches = countedLaunches(printed);
  if (launches.length > MOST_LAUNCHES) {
    throw new Error(`The call launches more than ${MOST_LAUNCHES} kernels, too many to profile.`);
  }
  if (launches.length > 0) return launches;
  const lastWords = stderr().trim().split('\n').at(-1);
  throw new Error(`ncu saw no kernel in the call. ${lastWords ?? ''}`.trim());
}
