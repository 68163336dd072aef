/** Tiny wheels under NVIDIA's names, served on loopback, so that real pip needs no network. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { spawnSync } from 'node:child_process';
import { strToU8, zipSync } from 'fflate';
import { onTestFinished } from 'vitest';
import { testNeeding } from './skip.ts';

export const pipTest = testNeeding('pip', spawnSync('python3', ['-m', 'pip', '-V']).status === 0);

const BALLAST = 'x'.repeat(2_000_000);

function wheel(name, version, files) {
  const stem = `${name.replaceAll('-', '_')}-${version}`;
  const texts = {
    ...files,
    [`${stem}.dist-info/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n`,
    [`${stem}.dist-info/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
    [`${stem}.dist-info/RECORD`]: '',
  };
  const entries = Object.entries(texts).map(([path, text]) => [path, strToU8(text)]);
  return [`${stem}-py3-none-any.whl`, zipSync(Object.fromEntries(entries), { level: 0 })] as const;
}

function cuda13(minor) {
  const version = `13.${minor}.1`;
  return [
    wheel('nvidia-cublas', `13.${minor + 1}.1`, { 'nvidia/cu13/lib/libcublas.so.13': BALLAST }),
    wheel('nvidia-cuda-nvrtc', version, { 'nvidia/cu13/lib/libnvrtc.so.13': '' }),
    wheel('nvidia-cuda-runtime', version, { 'nvidia/cu13/include/mma.h': '' }),
    wheel('nvidia-cuda-crt', version, { 'nvidia/cu13/include/crt/mma.h': '' }),
  ];
}

/** CUDA 13.0 and 13.1. While `trouble` is `stall`, half of each wheel arrives; `refuse` gives none. */
export async function serveWheels() {
  const wheels = new Map([...cuda13(0), ...cuda13(1)]);
  const index = { trouble: null, env: {} };
  const server = createServer((request, response) => {
    const bytes = wheels.get(request.url.slice(1));
    if (!bytes) {
      const links = [...wheels.keys()].map((name) => `<a href="${name}">${name}</a>`);
      response.writeHead(200, { 'content-type': 'text/html' }).end(links.join(''));
    } else if (index.trouble === 'refuse') {
      response.writeHead(404).end();
    } else {
      response.writeHead(200, { 'content-length': bytes.length });
      if (index.trouble === 'stall') response.write(bytes.subarray(0, bytes.length / 2));
      else response.end(bytes);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  index.env = {
    PIP_NO_INDEX: '1',
    PIP_FIND_LINKS: `http://127.0.0.1:${server.address().port}/`,
    PIP_DEFAULT_TIMEOUT: '300',
    no_proxy: '127.0.0.1',
  };
  return index;
}
