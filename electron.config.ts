/** For `electron-builder --config electron.config.ts`, after `npm run build`. */
export default {
  appId: 'gemmlab.desktop',
  productName: 'GEMM Lab',
  files: [
    'out/**',
    'native/build/Release/gemmlab.node',
    'native/kernels/**',
    'docs/examples/**',
    'build/icons/256x256.png',
    '!node_modules/better-sqlite3/{deps,src}/**',
  ],
  asarUnpack: ['**/*.node'],
  // Both addons use Node-API, so the same binaries serve Node and Electron.
  npmRebuild: false,
  linux: {
    target: ['AppImage', 'deb'],
    category: 'Science',
    executableName: 'gemmlab-desktop',
    icon: 'build/icons',
  },
  win: { target: ['nsis'], icon: 'build/icons/256x256.png' },
};
