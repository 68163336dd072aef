/** Where this copy of GEMM Lab is, and of what kind. */
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = resolve(fileURLToPath(import.meta.url), '../../..');
export const ADDON = 'native/build/Release/gemmlab.node';

/** Otherwise it is an installed npm package: already built, without sources, and maybe read-only. */
export const IS_CHECKOUT = existsSync(join(ROOT, 'electron.vite.config.ts'));
