/** Reads a compiled kernel: its instructions, and the registers and memory that it takes. */
import { statSync } from 'node:fs';
import { cacheEntry } from '../disk-cache.ts';
import { runOnCubin, type BinaryTools } from './tools.ts';

export interface FunctionResources {
  name: string;
  registers: number;
  /** A thread's stack and other local memory, which is where spills go. */
  localBytes: number;
  /** Without what the launch adds, and without what the driver keeps for itself. */
  staticSharedBytes: number;
}

/** From Hopper on, a function's figure includes the driver's own share. */
const RESERVED_SHARED = { bytes: 1024, leastCapability: 90 };

const USAGE = /Function (\S+):\s+REG:(\d+) STACK:(\d+) SHARED:(\d+) LOCAL:(\d+)/g;
/** An address, perhaps the brace of a dual issue, perhaps a predicate, and then the opcode. */
const INSTRUCTION = /^\s*\/\*[0-9a-f]{4,}\*\/\s+(?:\{\s*)?(?:@!?\w+\s+)?([A-Z]\w*)/gm;

/** `report` is what `cuobjdump --dump-resource-usage` prints. */
export function parseResources(report: string, computeCapability: number): FunctionResources[] {
  const reserved = computeCapability >= RESERVED_SHARED.leastCapability ? RESERVED_SHARED.bytes : 0;
  return [...report.matchAll(USAGE)].map(([, name = '', registers, stack, shared, local]) => ({
    name,
    registers: Number(registers),
    localBytes: Number(stack) + Number(local),
    staticSharedBytes: Math.max(0, Number(shared) - reserved),
  }));
}

export async function resourcesOf(
  tools: BinaryTools,
  cubin: Uint8Array,
  computeCapability: number,
): Promise<FunctionResources[]> {
  const report = await runOnCubin(tools.cuobjdump, ['--dump-resource-usage'], cubin);
  return parseResources(report, computeCapability);
}

/** The SASS of all the cubin's functions. This takes as long as compiling, so it is cached. */
export async function disassemble(
  { nvdisasm }: Pick<BinaryTools, 'nvdisasm'>,
  cubin: Uint8Array,
): Promise<string> {
  const key = [nvdisasm, statSync(nvdisasm).mtimeMs, Buffer.from(cubin).toString('base64')];
  const entry = cacheEntry('sass', key);
  const cached = entry.read();
  if (cached) return cached.toString();

  const sass = await runOnCubin(nvdisasm, ['--print-code'], cubin);
  entry.write(Buffer.from(sass));
  return sass;
}

/** How often each opcode stands in the code, without its modifiers: `HMMA.16816.F32` is `HMMA`. */
export function countInstructions(sass: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const [, opcode = ''] of sass.matchAll(INSTRUCTION)) {
    counts.set(opcode, (counts.get(opcode) ?? 0) + 1);
  }
  return counts;
}
