/** Finds and runs NVIDIA's programs for reading machine code. They need no GPU. */
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Places } from '../discovery/places.ts';

export interface BinaryTools {
  cuobjdump: string;
  nvdisasm: string;
}

const SUFFIX = process.platform === 'win32' ? '.exe' : '';
const MOST_OUTPUT_BYTES = 2 ** 28;

/** The first installation that has both, since their versions must agree. Null if none has. */
export function findBinaryTools({ chosen, others }: Places): BinaryTools | null {
  const candidates = [...chosen, ...others]
    .flatMap((prefix) => [join(prefix, 'bin'), join(prefix, 'Library/bin')])
    .map((folder) => ({
      cuobjdump: join(folder, `cuobjdump${SUFFIX}`),
      nvdisasm: join(folder, `nvdisasm${SUFFIX}`),
    }));
  return candidates.find((tools) => Object.values(tools).every(existsSync)) ?? null;
}

/** What a tool prints about a cubin. The tools read only files, so it is put in one meanwhile. */
export async function runOnCubin(
  tool: string,
  options: string[],
  cubin: Uint8Array,
): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'gemmlab-cubin-'));
  try {
    const file = join(folder, 'kernel.cubin');
    await writeFile(file, cubin);
    const limits = { maxBuffer: MOST_OUTPUT_BYTES };
    return (await promisify(execFile)(tool, [...options, file], limits)).stdout;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
