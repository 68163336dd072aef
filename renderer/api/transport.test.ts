import { afterEach, expect, test, vi } from 'vitest';
import { openTransport } from './transport.ts';

afterEach(() => vi.unstubAllGlobals());

function inBrowser(fetch) {
  vi.stubGlobal('window', {});
  vi.stubGlobal('fetch', fetch);
  return openTransport(vi.fn());
}

test('in Electron, calls go to the bridge', async () => {
  const call = vi.fn().mockResolvedValue({ ok: true, value: 7 });
  vi.stubGlobal('window', { gemmlab: { call } });
  const outcome = await openTransport(vi.fn()).call('getRun', { runId: 'a' });
  expect(outcome).toEqual({ ok: true, value: 7 });
  expect(call).toHaveBeenCalledWith('getRun', { runId: 'a' });
});

test('what could not cross to Electron is refused in a browser too', () => {
  expect(() => inBrowser(vi.fn()).call('getRun', new Proxy({}, {}))).toThrow(/could not be cloned/);
});

test.each([
  ['does not answer', () => Promise.reject(new TypeError('Failed to fetch'))],
  ['HTTP 502', () => Promise.resolve(new Response('<html>', { status: 502 }))],
])('a failed request says "%s"', async (words, fetch) => {
  const outcome = await inBrowser(fetch).call('listRuns', {});
  expect(outcome.error.message).toContain(words);
});
