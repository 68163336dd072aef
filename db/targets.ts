/** The remote targets that the user has named. Names are the same whatever their case. */
import { UserError } from '../core/model/errors.ts';
import { targetSchema, type SavedTarget, type Target } from '../core/model/target.ts';
import { soundJsonIn } from './rows.ts';
import type { Prepare } from './run-search.ts';

export function listTargets(prepare: Prepare): SavedTarget[] {
  return prepare<{ name: string; target: string }>('SELECT * FROM targets ORDER BY name')
    .all()
    .map(({ name, target: text }) => {
      const target = soundJsonIn(text, targetSchema);
      return target ? { name, target } : { name, target: { ssh: '' }, damaged: true };
    });
}

/** Null for a run of this machine with its usual Python, or one with no plan. The rest of the plan is not parsed. */
export function targetOfRun(prepare: Prepare, runId: string): Target | null {
  const select = "SELECT plan ->> '$.target' FROM plans WHERE run_id = ? AND json_valid(plan)";
  const text = prepare<string | null>(select).pluck().get(runId);
  return text ? (JSON.parse(text) as Target) : null;
}

export function saveTarget(prepare: Prepare, saved: SavedTarget, replace: boolean): void {
  const insert = `INSERT OR ${replace ? 'REPLACE' : 'IGNORE'} INTO targets VALUES (?, ?)`;
  const { changes } = prepare(insert).run(saved.name, JSON.stringify(saved.target));
  if (changes === 0) throw new UserError(`A target named "${saved.name}" exists already.`);
}

export function deleteTarget(prepare: Prepare, name: string): void {
  const { changes } = prepare('DELETE FROM targets WHERE name = ?').run(name);
  if (changes === 0) throw new UserError(`You have saved no target named "${name}".`);
}
