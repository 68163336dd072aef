import { execFileSync } from 'node:child_process';
import { mkdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeArchive } from '../build/archive/archive.js';
import { scratchFolder } from './support/scratch.ts';

const FIRST_COMPRESSION_TIMEOUT_MS = 600_000;

test(
  'the bundle is under 50 MB, and runs a sweep through a link with nothing on PATH',
  async () => {
    const folder = scratchFolder();
    const archive = await makeArchive(folder);
    expect(statSync(archive).size).toBeLessThan(50e6);

    const home = join(folder, 'a home');
    mkdirSync(home);
    execFileSync('tar', ['-xf', archive, '-C', home]);
    symlinkSync('a home/gemmlab/gemmlab', join(folder, 'link'));
    const options = { cwd: folder, env: { HOME: home, PATH: join(folder, 'absent') } };
    const gemmlab = (line) =>
      execFileSync('./link', [...line.split(' '), '--db', 'lab.db'], options).toString();

    gemmlab('run --device cpu --kernels cpu-tuned --precision fp32 --sizes 96 --name bundled');
    expect(gemmlab('export bundled')).toMatch(/,gemm,cpu-tuned,fp32,96,96,96,NN,hot,ok,/);

    const libraries = execFileSync('ldd', [join(home, 'gemmlab/runtime/bin/node')]).toString();
    const outside = libraries.split('\n').filter((line) => !line.includes(home));
    expect(outside.join('\n')).not.toMatch(/libnode|libicu|libuv|not found/);
  },
  FIRST_COMPRESSION_TIMEOUT_MS,
);
