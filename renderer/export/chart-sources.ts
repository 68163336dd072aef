/** Tells the charts of a page whose figures they show, which a saved picture must say. */
import { getContext, setContext } from 'svelte';

type Sources = () => string[];

const KEY = Symbol('chart sources');

export function setChartSources(sources: Sources): void {
  setContext(KEY, sources);
}

export function chartSources(): Sources {
  return getContext<Sources | undefined>(KEY) ?? (() => []);
}
