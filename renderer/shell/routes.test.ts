import { expect, test } from 'vitest';
import { hrefOf, parseRoute } from './routes.ts';

test.each([
  { page: 'sweep' },
  { page: 'history' },
  { page: 'run', runId: 'a?b&c=#%/ é' },
  { page: 'compare', runIds: [] },
  { page: 'compare', runIds: ['t4-sgemm', 'a,b'] },
])('%j survives the address', (route) => {
  expect(parseRoute(hrefOf(route))).toEqual(route);
});

test.each(['', '#', '#/nowhere', '#/run', '#%'])('"%s" leads to Sweep', (hash) => {
  expect(parseRoute(hash)).toEqual({ page: 'sweep' });
});

test('a run is compared once', () => {
  expect(parseRoute('#/compare?run=a&run=b&run=a').runIds).toEqual(['a', 'b']);
});
