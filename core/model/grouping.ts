/** Ways to sort a run's results into like groups, shared by findings and charts. */
import { flopCount } from './problem.ts';
import type { Result } from './result.ts';

/** The groups are in the order of their first members. */
export function groupsOf<Item>(items: Item[], keyOf: (item: Item) => string): [Item, ...Item[]][] {
  return [...Map.groupBy(items, keyOf).values()] as [Item, ...Item[]][];
}

/** The first of the items with the highest score. */
export function maxBy<Item>(items: [Item, ...Item[]], score: (item: Item) => number): Item;
export function maxBy<Item>(items: Item[], score: (item: Item) => number): Item | undefined;
export function maxBy<Item>(items: Item[], score: (item: Item) => number): Item | undefined {
  if (items.length === 0) return undefined;
  return items.reduce((best, item) => (score(item) > score(best) ? item : best));
}

export function distinct<Item, Value>(items: Item[], read: (item: Item) => Value): Value[] {
  return [...new Set(items.map(read))];
}

/** The values that every list has, in the order of the first. */
export function commonTo<Value>([first = [], ...others]: Value[][]): Value[] {
  return first.filter((value) => others.every((list) => list.includes(value)));
}

export function workOf({ problem }: Result): number {
  return flopCount(problem);
}
