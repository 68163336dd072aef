import { hrefOf, parseRoute, type Route } from './routes.ts';

let route = $state.raw(parseRoute(location.hash));
window.addEventListener('hashchange', () => {
  route = parseRoute(location.hash);
});

export function currentRoute(): Route {
  return route;
}

export function navigate(to: Route): void {
  location.hash = hrefOf(to);
}
