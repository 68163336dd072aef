/** Where the user is. It lives in the address's hash, so Back, reload and bookmarks work. */
export type Route =
  | { page: 'sweep' }
  | { page: 'history' }
  | { page: 'run'; runId: string }
  /** The first run is the baseline. */
  | { page: 'compare'; runIds: string[] };

export function hrefOf(route: Route): string {
  const query = new URLSearchParams();
  if (route.page === 'run') query.set('id', route.runId);
  if (route.page === 'compare') route.runIds.forEach((id) => query.append('run', id));
  return query.size > 0 ? `#/${route.page}?${query.toString()}` : `#/${route.page}`;
}

/** A hash that names no page leads to Sweep. */
export function parseRoute(hash: string): Route {
  const [path, search] = hash.split('?');
  const query = new URLSearchParams(search);
  const runId = query.get('id');
  if (path === '#/history') return { page: 'history' };
  if (path === '#/compare') return { page: 'compare', runIds: [...new Set(query.getAll('run'))] };
  if (path === '#/run' && runId) return { page: 'run', runId };
  return { page: 'sweep' };
}
