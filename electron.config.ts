/** The installers, as `npm run dist` makes them. */
import { resolve } from 'node:path';
import type { Configuration } from 'electron-builder';
import { homepage, maintainer } from './build/installers/origin.js';

const SQLITE = 'node_modules/better-sqlite3';

export default {
  appId: 'gemmlab.desktop',
  // It names the folder under /opt, and Chromium cannot start its SUID helper from a path with a space.
  productName: process.platform === 'linux' ? 'gemmlab' : 'GEMM Lab',
  executableName: 'gemmlab-desktop',
  artifactName: 'gemmlab-${version}-${arch}.${ext}',
  extraMetadata: { homepage: homepage(), desktopName: 'gemmlab-desktop.desktop' },
  files: [
    'out/**',
    'native/build/Release/gemmlab.node',
    'native/kernels/**',
    'docs/examples/**',
    'build/icons/256x256.png',
    '!node_modules/node-addon-api/**',
    `!${SQLITE}/{deps,src}/**`,
    `!${SQLITE}/prebuilds/!(${process.platform}-${process.arch}).node`,
  ],
  // The engine, its addon and the command line read the same plain files as in a checkout.
  asar: false,
  // Both addons use Node-API, so the same binaries serve Node and Electron.
  npmRebuild: false,
  extraResources: [
    { from: 'dist', to: 'linux-bundle', filter: ['bundle.json', 'gemmlab-linux-*.tar.xz'] },
  ],
  publish: null,

  linux: {
    target: ['AppImage', 'deb'],
    category: 'Science',
    icon: 'build/icons',
    maintainer: maintainer(),
    desktop: { entry: { Name: 'GEMM Lab' } },
    extraFiles: [{ from: 'build/installers/gemmlab.sh', to: 'gemmlab' }],
  },
  // The default turns the sandbox off everywhere; AppRun still does so where the system forbids it.
  appImage: { executableArgs: [] },
  // electron-builder's own install script adds the AppArmor profile, so it is not replaced.
  deb: {
    recommends: ['openssh-client'],
    fpm: [`${resolve('build/installers/usr-bin-gemmlab.sh')}=/usr/bin/gemmlab`],
  },

  win: {
    target: ['nsis'],
    icon: 'build/icons/256x256.png',
    extraFiles: [{ from: 'build/installers/gemmlab.cmd', to: 'gemmlab.cmd' }],
  },
  nsis: { oneClick: false, allowToChangeInstallationDirectory: true },
} satisfies Configuration;
