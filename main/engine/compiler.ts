/** Compiles the kernels in native/kernels with NVRTC, through a cache on disk. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CompileJob } from '../../native/addon.ts';
import { KERNEL_FOLDER } from '../paths.ts';
import { addon } from './addon.ts';
import { cacheEntry } from './disk-cache.ts';

/** A source file with its settings: one thing to compile. */
export interface Program {
  file: string;
  defines: Record<string, string | number>;
}

export interface CompileTarget {
  /** `sm_90a` gives machine code; `compute_75` gives PTX, which the driver finishes. */
  architecture: string;
  includeFolders: string[];
}

export class CompileError extends Error {
  override name = 'CompileError';
}

/** Hopper's own instructions need the `a` target. */
export function architectureOf(computeCapability: number): string {
  return computeCapability === 90 ? 'sm_90a' : `sm_${computeCapability}`;
}

function readKernelFile(file: string): string {
  return readFileSync(join(KERNEL_FOLDER, file), 'utf8');
}

/** Our headers are handed over as text, since NVRTC cannot read inside Electron's archive. */
function collectHeaders(source: string, found = new Map<string, string>()): Map<string, string> {
  for (const [, name = ''] of source.matchAll(/^#include "(.+)"/gm)) {
    if (found.has(name)) continue;
    const text = readKernelFile(name);
    found.set(name, text);
    collectHeaders(text, found);
  }
  return found;
}

/** All that NVRTC is given, and so all that the binary depends on but NVRTC's version. */
export function compileJob({ file, defines }: Program, target: CompileTarget): CompileJob {
  const source = readKernelFile(file);
  const headers = collectHeaders(source);
  return {
    name: file,
    source,
    options: [
      `--gpu-architecture=${target.architecture}`,
      '--std=c++17',
      ...target.includeFolders.map((folder) => `--include-path=${folder}`),
      ...Object.entries(defines).map(([name, value]) => `-D${name}=${value}`),
    ],
    headerNames: [...headers.keys()],
    headers: [...headers.values()],
  };
}

/** All that a program's code depends on, apart from the card. */
export function programKey(program: Program): unknown {
  return [addon.nvrtc.version(), compileJob(program, { architecture: '', includeFolders: [] })];
}

/** Returns an image for the driver to load. */
export async function compile(program: Program, target: CompileTarget): Promise<Uint8Array> {
  const job = compileJob(program, target);
  const entry = cacheEntry('kernels', [addon.nvrtc.version(), job]);
  const cached = entry.read();
  if (cached) return cached;

  const { compiled, log, ptx, cubin } = await addon.nvrtc.compile(job);
  if (!compiled) throw new CompileError(`${program.file} does not compile: ${log.trim()}`);
  const image = cubin.length > 0 ? cubin : Buffer.from(`${ptx}\0`);
  entry.write(image);
  return image;
}
