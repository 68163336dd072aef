import type { Problem } from '../../core/problem.ts';
import {
  readComparison,
  readProblem,
  writeComparison,
  type CompareRoute,
} from '../compare/addresses.ts';

/** Where the user is. It lives in the address's hash, so Back, reload and bookmarks work. */
export type Route =
  | { page: 'sweep' }
  | { page: 'history' }
  | { page: 'run'; runId: string }
  /** One problem's history on the card of this run. */
  | { page: 'problem'; runId: string; problem: Problem }
  | CompareRoute;

export function hrefOf(route: Route): string {
  const query = new URLSearchParams();
  if (route.page === 'run') query.set('id', route.runId);
  if (route.page === 'compare') writeComparison(route, query);
  if (route.page === 'problem') {
    query.set('id', route.runId);
    query.set('problem', JSON.stringify(route.problem));
  }
  return query.size > 0 ? `#/${route.page}?${query.toString()}` : `#/${route.page}`;
}

/** A hash that names no page leads to Sweep. */
export function parseRoute(hash: string): Route {
  const [path, search] = hash.split('?');
  const query = new URLSearchParams(search);
  const runId = query.get('id');
  if (path === '#/history') return { page: 'history' };
  if (path === '#/compare') return readComparison(query);
  const problem = path === '#/problem' ? readProblem(query.get('problem')) : null;
  if (problem && runId) return { page: 'problem', runId, problem };
  if (path === '#/run' && runId) return { page: 'run', runId };
  return { page: 'sweep' };
}
