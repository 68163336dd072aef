import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  plugins: [svelte({ configFile: false })],
  test: {
    include: ['{build,core,db,main,native,renderer,tests}/**/*.test.ts'],
    // Tests start real engines and browsers, and must pass on a loaded two-core machine.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 30_000 } },
    maxWorkers: 2,
    env: { ELECTRON_SKIP_BINARY_DOWNLOAD: '1' },
    reporters: ['default', './tests/support/skip-reporter.ts'],
  },
});
