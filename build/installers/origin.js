/** Who packages GEMM Lab, and from where. A .deb must say, and only the packager knows. */
import { spawnSync } from 'node:child_process';

/** @param {string} key */
function gitSetting(key) {
  const { status, stdout } = spawnSync('git', ['config', '--get', key], { encoding: 'utf8' });
  return status === 0 ? stdout.trim() : '';
}

/** @returns {string | null} "Name <address>", from Debian's own variables or else from git. */
export function maintainer() {
  const name = process.env.DEBFULLNAME || gitSetting('user.name');
  const address = process.env.DEBEMAIL || gitSetting('user.email');
  return name && address ? `${name} <${address}>` : null;
}

/** @returns {string} Empty unless it is set, or the checkout was cloned from a web address. */
export function homepage() {
  const url = URL.parse(process.env.GEMMLAB_HOMEPAGE || gitSetting('remote.origin.url'));
  // Rebuilt from its parts, since a remote's address may hold a token.
  return url?.protocol.startsWith('http') ? url.origin + url.pathname.replace(/\.git$/, '') : '';
}
