/** `node vite.js PART FOLDER` builds one part, where `electron-vite build` would build all three. */
import { resolveConfig } from 'electron-vite';
import { build, mergeConfig } from 'vite';

const [part, outDir] = /** @type {['main' | 'preload' | 'renderer', string]} */ (
  process.argv.slice(2)
);

process.env.NODE_ENV = 'production';
try {
  const { config } = await resolveConfig({ logLevel: 'warn' }, 'build', 'production');
  await build(mergeConfig(config?.[part] ?? {}, { build: { outDir, emptyOutDir: true } }));
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
