/** Builds a user's statement into a shared library with nvcc, through a cache on disk. */
import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { mkdtempDisposable, readFile, symlink, writeFile } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { delimiter, dirname, join, sep } from 'node:path';
import pLimit from 'p-limit';
import { split } from 'shlex';
import type { ImplementationOf } from '../../../core/model/implementation.ts';
import type { LibraryName, LibraryStatus } from '../../../core/model/machine.ts';
import type { ExactProblem } from '../../../core/model/problem.ts';
import { compileFailure } from '../compiler.ts';
import { includeFolders } from '../discovery/places.ts';
import type { Nvcc } from '../discovery/nvcc.ts';
import { cacheEntry, dropOldEntries } from '../disk-cache.ts';
import { readKernelFile } from '../includes.ts';
import { sourcesOnDisk, type Sources } from '../kernels/sources.ts';
import { architectureOption } from './cpp.ts';
import { statementSource } from './statement.ts';

export type HostCall = ImplementationOf<'host-call'>;

export interface Toolchain {
  nvcc: Nvcc;
  architecture: string;
  /** Those that the engine has opened. A launcher shares them. */
  libraries: LibraryStatus[];
}

interface Job {
  source: string;
  harness: string;
  options: string[];
  /** The files of libraries, by their names after `-l`. */
  linked: Record<string, string>;
}

const LINKER_NAMES: Partial<Record<LibraryName, string>> = {
  'CUDA driver': 'cuda',
  cuBLAS: 'cublas',
  cuBLASLt: 'cublasLt',
};
/** native/kernels/host-call/harness.cc stands in for these. */
const WRAPPED = ['exit', 'abort', '__assert_fail', 'cudaMalloc', 'cudaFree'];
const OPTIONS = [
  '--shared',
  // Unlike the legacy default stream, this one can be captured.
  '--default-stream=per-thread',
  // With the linker, these drop what the statement does not reach, such as a `main` and its needs.
  '-Xcompiler=-fPIC,-fvisibility=hidden,-ffunction-sections,-fdata-sections',
  '-Xlinker=--gc-sections,--no-undefined,--as-needed',
  `-Xlinker=${WRAPPED.map((name) => `--wrap=${name}`).join()}`,
  // Lists each file that is included.
  '-Xcompiler=-H',
];
const INCLUDED_FILE = /^\.+ (.+)\n/gm;
const NAMES_ARCHITECTURE = /^--?(arch|code|gencode|gpu-architecture|generate-code)(=|$)/;

const inTurn = pLimit(availableParallelism());

function jobOf(
  call: HostCall,
  { path, includeFolders: folders, inFlags }: Sources,
  problem: ExactProblem,
  tools: Toolchain,
): Job {
  const flags = split(call.nvccFlags).map((word) => inFlags.get(word) ?? word);
  const hasFlag = (form: RegExp): boolean => flags.some((flag) => form.test(flag));
  const linked = tools.libraries.flatMap(({ name, path: file }): [string, string][] => {
    const linkerName = LINKER_NAMES[name];
    return linkerName && file ? [[linkerName, file]] : [];
  });
  return {
    source: statementSource(path, call.statement, problem),
    harness: readKernelFile('host-call/harness.cc'),
    options: [
      ...tools.nvcc.options,
      ...OPTIONS,
      ...(hasFlag(NAMES_ARCHITECTURE) ? [] : [architectureOption(tools.architecture)]),
      ...(hasFlag(/^-O\d/) ? [] : ['-O3']),
      ...folders.map((folder) => `-I${folder}`),
      ...flags,
    ],
    linked: Object.fromEntries(linked),
  };
}

/** pip puts cuBLAS's headers beside its library, where nvcc does not look. */
function environmentFor({ linked }: Job, folder: string): NodeJS.ProcessEnv {
  const prefixes = linked.cublas ? [dirname(dirname(linked.cublas))] : [];
  const headers = includeFolders({ chosen: prefixes, others: [] });
  const searched = [process.env.CPLUS_INCLUDE_PATH, ...headers].filter(Boolean);
  return { ...process.env, CPLUS_INCLUDE_PATH: searched.join(delimiter), TMPDIR: folder };
}

/** The library, unless nvcc failed, and all that nvcc said. */
async function runNvcc(job: Job, nvcc: Nvcc): Promise<{ image: Buffer | null; log: string }> {
  await using folder = await mkdtempDisposable(join(tmpdir(), 'gemmlab-nvcc-'));
  const inFolder = (name: string): string => join(folder.path, name);
  await writeFile(inFolder('statement.cu'), job.source);
  await writeFile(inFolder('harness.cc'), job.harness);
  // Only a toolkit has the names that a linker looks for, and it may be of another version.
  for (const [name, file] of Object.entries(job.linked))
    await symlink(file, inFolder(`lib${name}.so`));
  const args = [
    ...['-o', inFolder('launcher.so'), inFolder('statement.cu'), inFolder('harness.cc')],
    `-L${folder.path}`,
    ...job.options,
    ...Object.keys(job.linked).map((name) => `-l${name}`),
  ];
  const options = { env: environmentFor(job, folder.path), maxBuffer: Infinity };
  const { failed, log } = await new Promise<{ failed: boolean; log: string }>((resolve) => {
    execFile(nvcc.path, args, options, (error, stdout, stderr) => {
      resolve({ failed: error !== null, log: stdout + stderr || (error?.message ?? '') });
    });
  });
  const image = failed ? null : await readFile(inFolder('launcher.so')).catch(() => null);
  return { image, log: log.replaceAll(folder.path + sep, '') };
}

function digestOf(file: string): string | null {
  try {
    return hash('sha256', readFileSync(file));
  } catch {
    return null;
  }
}

function changedSince(file: string, timeMs: number): boolean {
  return (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) >= timeMs;
}

/** Besides headers, the flags may name further sources, objects and libraries. */
function inputsOf(job: Job, log: string): string[] {
  const included = [...log.matchAll(INCLUDED_FILE)].map(([, file = '']) => file);
  const named = job.options.filter((option) => digestOf(option) !== null);
  return [...new Set([...included, ...named])];
}

async function imageOf(
  call: HostCall,
  problem: ExactProblem,
  tools: Toolchain,
): Promise<Uint8Array> {
  const sources = sourcesOnDisk(call.file);
  const job = jobOf(call, sources, problem, tools);
  // The files that a build reads are known only from an earlier one.
  const key = [
    tools.nvcc.identity,
    process.env.NVCC_PREPEND_FLAGS,
    process.env.NVCC_APPEND_FLAGS,
    job,
  ];
  const inputsEntry = cacheEntry('launchers', key);
  const imageEntry = (inputs: string[]) =>
    cacheEntry('launchers', [key, inputs, inputs.map(digestOf)]);
  const known = inputsEntry.read()?.toString().split('\n');
  const cached = known && imageEntry(known).read();
  if (cached) return cached;

  dropOldEntries('launchers');
  const startMs = Date.now();
  const { image, log } = await runNvcc(job, tools.nvcc);
  if (!image) {
    const told = log.replace(INCLUDED_FILE, '').replaceAll(dirname(sources.path) + sep, '');
    throw compileFailure(call.name, told);
  }
  const inputs = inputsOf(job, log);
  if (!inputs.some((file) => changedSince(file, startMs))) {
    imageEntry(inputs).write(image);
    inputsEntry.write(Buffer.from(inputs.join('\n')));
  }
  return image;
}

export interface HostCallBuilder {
  nvccVersion: string;
  build(call: HostCall, problem: ExactProblem): Promise<Uint8Array>;
}

/** Builds each call of a run once for each pair of types, side by side. It needs no card. */
export function hostCallBuilder(tools: Toolchain): HostCallBuilder {
  const builds = new Map<string, Promise<Uint8Array>>();
  return {
    nvccVersion: tools.nvcc.version,
    build(call, problem) {
      const key = hash('sha256', JSON.stringify([call, problem.precision, problem.outputType]));
      const build = builds.get(key) ?? inTurn(imageOf, call, problem, tools);
      builds.set(key, build);
      return build;
    },
  };
}
