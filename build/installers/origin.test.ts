import { afterEach, expect, test, vi } from 'vitest';
import { homepage, maintainer } from './origin.js';

/** Settings given by the environment outrank every file of git's. */
function configureGit(settings) {
  for (const name of ['DEBFULLNAME', 'DEBEMAIL', 'GEMMLAB_HOMEPAGE']) vi.stubEnv(name, undefined);
  vi.stubEnv('GIT_CONFIG_COUNT', String(Object.keys(settings).length));
  for (const [index, key] of Object.keys(settings).entries()) {
    vi.stubEnv(`GIT_CONFIG_KEY_${index}`, key);
    vi.stubEnv(`GIT_CONFIG_VALUE_${index}`, settings[key]);
  }
}

afterEach(() => vi.unstubAllEnvs());

test("the maintainer is Debian's, else git's, else nobody", () => {
  configureGit({ 'user.name': 'git', 'user.email': '' });
  expect(maintainer()).toBeNull();
  vi.stubEnv('DEBEMAIL', 'root@localhost');
  expect(maintainer()).toBe('git <root@localhost>');
  vi.stubEnv('DEBFULLNAME', 'debian');
  expect(maintainer()).toBe('debian <root@localhost>');
});

test.each([
  ['https://user:token@localhost/lab.git', 'https://localhost/lab'],
  ['/srv/lab.git', ''],
])('a clone of %s has the homepage "%s"', (remote, expected) => {
  configureGit({ 'remote.origin.url': remote });
  expect(homepage()).toBe(expected);
});
