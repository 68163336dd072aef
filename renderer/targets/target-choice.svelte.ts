import { z } from 'zod';
import type { SweepRequest } from '../../core/planning/request.ts';
import {
  savedTargetSchema,
  targetSchema,
  type SavedTarget,
  type Target,
} from '../../core/model/target.ts';
import { liveQuery } from '../api/query.svelte.ts';
import { tabState } from '../shell/kept-state.svelte.ts';

export type Place = Pick<SweepRequest, 'device' | 'targets'>;

const THIS_MACHINE: SavedTarget = { name: 'This machine', target: {} };

/** With its name, which messages and runs then give in place of its address. */
export function namedTarget(saved: SavedTarget): Target {
  return saved === THIS_MACHINE ? {} : { ...saved.target, name: saved.name };
}

/** The saved targets, the one that is picked, and the others that a sweep also goes to. */
export class TargetChoice {
  readonly kept = tabState({
    /** Null for this machine. It is kept whole, so that it holds while the list is on its way. */
    target: savedTargetSchema.nullable().default(null),
    /** Names from `others`. */
    alsoNames: z.array(z.string()).default([]),
  });
  /** Why some of the last sweep's targets have no run. */
  refusals = $state.raw<string[]>([]);

  // A change that another process makes to the database is announced as `runs`.
  readonly query = liveQuery(
    'savedTargets',
    () => ({}),
    ({ type }) => type === 'targets' || type === 'runs',
  );
  readonly connections = liveQuery(
    'connections',
    () => ({}),
    ({ type }) => type === 'progress',
  );

  /** The picked one stays among them if it is removed elsewhere, so that no other takes its place. */
  readonly saved = $derived.by(() => {
    const listed = (this.query.value ?? []).filter(({ damaged }) => !damaged);
    const { target } = this.kept;
    const isListed = listed.some(({ name }) => name === target?.name);
    return target === null || isListed ? listed : [...listed, target];
  });
  readonly picked = $derived(
    this.saved.find(({ name }) => name === this.kept.target?.name) ?? THIS_MACHINE,
  );
  readonly isRemote = $derived(this.picked !== THIS_MACHINE);
  readonly others = $derived([THIS_MACHINE, ...this.saved].filter((one) => one !== this.picked));
  readonly also = $derived(this.others.filter(({ name }) => this.kept.alsoNames.includes(name)));
  /** Unlike `picked`, a text stays the same when the list is fetched again. */
  readonly #pickedJson = $derived(JSON.stringify(namedTarget(this.picked)));

  /** The picked target, for a query that must not connect again unless it has really changed. */
  asField(): { target?: Target } {
    return this.isRemote ? { target: targetSchema.parse(JSON.parse(this.#pickedJson)) } : {};
  }
}
