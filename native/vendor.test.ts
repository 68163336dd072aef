import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { includeFolders, installPrefixes } from '../main/engine/discovery/places.ts';
import { scratchFolder } from '../tests/support/scratch.ts';
import { testNeeding } from '../tests/support/skip.ts';

const SOURCES = join(import.meta.dirname, 'src');
const COMPILER = process.env.CXX ?? 'c++';
const NVIDIA_HEADERS = ['cuda.h', 'cublasLt.h', 'nvml.h', 'nvrtc.h', 'crt/host_defines.h'];

function compile(options, input = '') {
  const all = ['-std=c++20', '-fsyntax-only', '-w', ...options];
  return spawnSync(COMPILER, all, { input, encoding: 'utf8' });
}

/** Runs the check on a copy of vendor.h, which `edit` may change. */
function check(options, edit = (text) => text) {
  const folder = scratchFolder();
  const source = (name) => readFileSync(join(SOURCES, name), 'utf8');
  writeFileSync(join(folder, 'vendor.h'), edit(source('vendor.h')));
  writeFileSync(join(folder, 'vendor_check.cc'), source('vendor_check.cc'));
  return compile([...options, `-I${SOURCES}`, join(folder, 'vendor_check.cc')]);
}

/** Each mistake is the right text, the wrong one, and the name that the compiler must blame. */
function expectCaught(options, mistakes) {
  const { status, stderr } = check(options, (text) =>
    mistakes.reduce((edited, [right, wrong]) => {
      expect(edited).toContain(right);
      return edited.replace(right, wrong);
    }, text),
  );
  expect(status).not.toBe(0);
  for (const [, , name] of mistakes) {
    expect(stderr).toMatch(new RegExp(`static.assert.* failed.*${name}`));
  }
}

describe("NVIDIA's headers", () => {
  const folder = includeFolders(installPrefixes(process.env)).find((candidate) =>
    NVIDIA_HEADERS.every((header) => existsSync(join(candidate, header))),
  );
  const test = testNeeding("CUDA's headers, with those of cuBLAS, NVML and NVRTC", folder);
  const options = [`-I${folder}`];

  test('agree with our declarations', () => {
    expect(check(options)).toMatchObject({ status: 0, stderr: '' });
  });

  test('would show a wrong argument, pointer and constant', () => {
    expectCaught(options, [
      [
        'cuMemAlloc_v2, int(uint64_t*, size_t)',
        'cuMemAlloc_v2, int(uint64_t*, int)',
        'cuMemAlloc_v2',
      ],
      ['cuDeviceGetCount, int(int*)', 'cuDeviceGetCount, int(size_t*)', 'cuDeviceGetCount'],
      ['CUBLAS_OP_T, 1', 'CUBLAS_OP_T, 2', 'CUBLAS_OP_T'],
    ]);
  });
});

describe("OpenBLAS's header", () => {
  const probe = '#include <cblas.h>\nauto* is_openblas = openblas_get_config;';
  const test = testNeeding("OpenBLAS's cblas.h", compile(['-xc++', '-'], probe).status === 0);
  const options = ['-DCHECK_OPENBLAS'];

  test('agrees with our declarations', () => {
    expect(check(options)).toMatchObject({ status: 0, stderr: '' });
  });

  test('would show a wrong type and constant', () => {
    expectCaught(options, [
      ['X, float, cblas_sgemm', 'X, double, cblas_sgemm', 'cblas_sgemm'],
      ['CblasTrans, 112', 'CblasTrans, 111', 'CblasTrans'],
    ]);
  });
});
