/** What every way of installing must give its user. */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { expect } from 'vitest';

export const run = promisify(execFile);

/** A `gemmlab` command, used from `home`, which also holds its database and cache. */
export function installedCommand(program: string, home: string, moreEnv = {}) {
  const env = {
    ...process.env,
    DISPLAY: undefined,
    WAYLAND_DISPLAY: undefined,
    GEMMLAB_CACHE_DIR: join(home, 'cache'),
    ...moreEnv,
  };
  const options = { cwd: home, env };
  const argsOf = (line: string) => [...line.split(' ').filter(Boolean), '--db', 'lab.db'];
  const gemmlab = async (line: string) => (await run(program, argsOf(line), options)).stdout;

  async function expectSweep() {
    await gemmlab('run --device cpu --kernels cpu-tuned --precision fp32 --sizes 96 --name first');
    expect(await gemmlab('export first')).toMatch(/,gemm,cpu-tuned,fp32,96,96,96,NN,hot,ok,/);
  }

  /** With no command and no display, the interface is served. */
  async function expectInterface() {
    const server = spawn(program, argsOf(''), { ...options, stdio: ['ignore', 'pipe', 'ignore'] });
    const ended = once(server, 'exit');
    try {
      const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
      const url = new URL((await lines.next()).value);
      const entry = await fetch(url, { redirect: 'manual' });
      const headers = { cookie: entry.headers.get('set-cookie')?.split(';')[0] ?? '' };
      const page = await (await fetch(url.origin, { headers })).text();
      expect(page).toContain('<title>GEMM Lab</title>');
      const script = new URL(/src="(.+?\.js)"/.exec(page)[1], url.origin);
      expect((await fetch(script, { headers })).status).toBe(200);
    } finally {
      server.kill();
      await ended;
    }
  }

  return { gemmlab, expectSweep, expectInterface };
}
