import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { APP_ROOT } from '../../main/paths.ts';

/** The built `gemmlab serve`, with its database and its device locks in `folder`. */
export async function startServer(folder: string) {
  const databaseFile = join(folder, 'lab.db');
  const args = ['serve', '--db', databaseFile, '--port', '0'];
  const child = spawn(process.execPath, [join(APP_ROOT, 'out/main/cli.js'), ...args], {
    env: { ...process.env, GEMMLAB_LOCK_DIR: join(folder, 'locks') },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const closed = once(child, 'exit');
  let messages = '';
  child.stderr.on('data', (chunk) => (messages += chunk));

  async function stop(signal: NodeJS.Signals = 'SIGTERM') {
    child.kill(signal);
    await closed;
  }

  for await (const line of createInterface({ input: child.stdout })) {
    if (line.startsWith('http://')) return { url: line, databaseFile, stop };
  }
  await closed;
  throw new Error(`The server printed no address. It said: ${messages}`);
}
