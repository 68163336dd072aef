/** Real builds with nvcc. With no card, a launcher's host code can still be loaded and run. */
import { chmodSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { kernelFileSchema, withoutRoot } from '../../../core/model/implementation.ts';
import { exactProblem } from '../../../core/model/problem.ts';
import { nvcc, nvccTest } from '../../../tests/support/cuda-tools.ts';
import { scratchFolder, writeFiles } from '../../../tests/support/scratch.ts';
import { loadWithNeighbours } from '../../service/kernels/file-watch.ts';
import { cudaFit } from '../discovery/cuda-versions.ts';
import { findNvcc } from '../discovery/nvcc.ts';
import { hostCallBuilder } from './build.ts';
import { Launcher } from './launcher.ts';

const cache = await vi.hoisted(async () => {
  const [{ mkdtempSync }, { tmpdir }] = await Promise.all([import('node:fs'), import('node:os')]);
  return (process.env.GEMMLAB_CACHE_DIR = mkdtempSync(`${tmpdir()}/gemmlab-cache-`));
});
afterAll(() => rmSync(cache, { recursive: true }));

const HALF = { m: 3, n: 5, k: 7, precision: 'fp16', order: 'row', alpha: 0.5 };
const OPERANDS = { a: 16n, b: 32n, c: 48n };

function build(path, statement, nvccFlags = '', tool = nvcc) {
  return buildFile(loadWithNeighbours(path).file, statement, nvccFlags, tool);
}

function buildFile(file, statement, nvccFlags, tool = nvcc) {
  const call = { name: 'my.cu', file, statement, nvccFlags };
  const tools = { nvcc: tool, architecture: 'sm_90a', libraries: [] };
  return hostCallBuilder(tools).build(call, exactProblem(HALF));
}

function firstCall(image, sketch) {
  using launcher = new Launcher(image, exactProblem({ ...HALF, ...sketch }));
  return launcher.run('first_call', OPERANDS);
}

const LAUNCHER = String.raw`
#include <cassert>
#include <cstdio>
#include <iostream>
#include <stdexcept>
#include <string>
#include "include/name.h"

template <int kTile> __global__ void Kernel(const half*, float*) {
  asm volatile("wgmma.fence.sync.aligned;");
}
template <class T> inline int Count() { static int calls = 0; return ++calls; }

void Run(int m, int n, int k, float alpha, half* a, half* b, float* c, int lda, int ldb, float* bias) {
  if (m == 1) { std::cout << "no odd sizes"; exit(0); }
  assert(m != 2);
  if (m == 4) throw std::runtime_error(NAME + std::to_string(Count<int>()));
  if (m == 9) Kernel<32><<<1, 128>>>(a, c);
  printf("%d %d %d %g %ld %ld %ld %d %d %ld", m, n, k, alpha, long(a), long(b), long(c), lda, ldb, long(bias));
  abort();
}

extern int flag_of_another_file;
int main() { return flag_of_another_file; }
`;
const STATEMENT = 'Run(m, n, k, alpha, a, b, c, lda, ldb, bias) // as typed';

nvccTest('a statement sees the problem as stated, and each way to give up is told', async () => {
  const folder = join(scratchFolder(), 'my kernels');
  writeFiles(folder, {
    'my.cu': `\uFEFF${LAUNCHER}`,
    'include/name.h': '#define NAME "call "\r\n',
  });
  const image = await build(join(folder, 'my.cu'), STATEMENT);
  expect(firstCall(image, {})).toBe(
    'The launcher called abort().\nIt printed:\n3 5 7 0.5 16 32 48 7 5 0',
  );
  expect(firstCall(image, { m: 1 })).toBe(
    'The launcher called exit(0).\nIt printed:\nno odd sizes',
  );
  expect(firstCall(image, { m: 2 })).toMatch(/my\.cu:16: the assertion m != 2 failed\.$/);

  // Each load has statics of its own, even while another is loaded.
  using first = new Launcher(image, exactProblem({ ...HALF, m: 4 }));
  expect(first.run('call', OPERANDS)).toBe('The launcher threw an exception: call 1');
  expect(first.run('call', OPERANDS)).toMatch(/call 2$/);
  expect(firstCall(image, { m: 4 })).toMatch(/call 1$/);
});

nvccTest('a build is kept until a file that it read changes, wherever that is', async () => {
  const [folder, elsewhere] = [scratchFolder(), scratchFolder()];
  writeFiles(folder, { 'my.cu': '#include <stdlib.h>\n#include HEADER\n' });
  const flags = `-isystem ${elsewhere} '-DHEADER=<status.h>' -arch=sm_80 -O1`;
  const statusWith = async (status, tool) => {
    writeFiles(elsewhere, { 'status.h': `#define STATUS ${status}\n` });
    utimesSync(join(elsewhere, 'status.h'), 0, 0);
    return firstCall(await build(join(folder, 'my.cu'), 'exit(STATUS)', flags, tool), {});
  };
  const broken = { ...nvcc, path: join(folder, 'absent') };
  expect(await statusWith(3, nvcc)).toMatch('exit(3)');
  expect(await statusWith(3, broken)).toMatch('exit(3)');
  await expect(statusWith(4, broken)).rejects.toThrow('ENOENT');
});

nvccTest('a source that the flags name goes with the file, wherever it is built', async () => {
  const folder = writeFiles(scratchFolder(), {
    'my.cu': '#include <stdlib.h>\nint Status();',
    'src/helper.cc': '#include "status.h"\nint Status() { return STATUS; }',
    'src/status.h': '#define STATUS 5',
  });
  const loading = { nvccFlags: 'src/helper.cc', workingFolder: folder };
  const { file } = withoutRoot(loadWithNeighbours(join(folder, 'my.cu'), loading));
  rmSync(join(folder, 'src'), { recursive: true });
  const image = await buildFile(kernelFileSchema.parse(file), 'exit(Status())', loading.nvccFlags);
  expect(firstCall(image, {})).toMatch('exit(5)');
});

nvccTest.for([
  ['the file', 'void f() {\n  int x = y;\n}', 'f()', /^my\.cu:2: error: identifier "y"/m],
  ['the statement', 'void f();', 'f(q)', /^--call:1: error: identifier "q"/m],
  ['an include', '\n#include "absent.h"', 'f()', /^my\.cu:2:\d+: fatal error: absent\.h/m],
  ['the linking', 'void f();', 'f()', /undefined reference to .f\(\)/],
])('an error in %s is named', async ([, source, statement, error]) => {
  const folder = scratchFolder();
  writeFiles(folder, { 'my.cu': source });
  await expect(build(join(folder, 'my.cu'), statement)).rejects.toThrow(error);
});

test('an nvcc that is absent, too new or without a compiler gets its cure', () => {
  const prefix = scratchFolder();
  const find = (driver) => findNvcc({ chosen: [prefix], others: [] }, cudaFit(driver, 90)).status;
  expect(find(13000)).toMatchObject({
    problem: expect.stringContaining('nvcc was not found'),
    cure: expect.stringMatching(/gemmlab setup --nvcc.*cuda-version=13 cuda-nvcc/),
  });
  writeFiles(prefix, { 'bin/nvcc': '#!/bin/sh\necho "release 13.0, V13.0.88"\n' });
  chmodSync(join(prefix, 'bin/nvcc'), 0o755);
  expect(find(13000)).toMatchObject({ found: true, version: '13.0' });
  expect(find(12040).problem).toMatch('is version 13.0, and this driver needs CUDA 12');
  vi.stubEnv('NVCC_CCBIN', join(prefix, 'g++'));
  expect(find(13000)).toMatchObject({ found: false, cure: expect.stringContaining('install g++') });
  vi.unstubAllEnvs();
});
