/** The user's own presets. Names are the same whatever their case. */
import { UserError } from '../core/model/errors.ts';
import type { SavedPreset } from '../core/planning/saved-preset.ts';
import { sweepRequestSchema } from '../core/planning/request.ts';
import { soundJsonIn } from './rows.ts';
import type { Prepare } from './run-search.ts';

type PresetRow = Omit<SavedPreset, 'request'> & { request: string };

export function listPresets(prepare: Prepare): SavedPreset[] {
  return prepare<PresetRow>('SELECT name, question, request FROM presets ORDER BY name')
    .all()
    .map((row) => {
      const request = soundJsonIn(row.request, sweepRequestSchema);
      return request ? { ...row, request } : { ...row, request: {}, damaged: true };
    });
}

export function savePreset(prepare: Prepare, preset: SavedPreset, replace: boolean): void {
  const { name, question, request } = preset;
  const insert = `INSERT OR ${replace ? 'REPLACE' : 'IGNORE'} INTO presets VALUES (?, ?, ?)`;
  const { changes } = prepare(insert).run(name, question, JSON.stringify(request));
  if (changes === 0) throw new UserError(`A preset named "${name}" exists already.`);
}

export function deletePreset(prepare: Prepare, name: string): void {
  const { changes } = prepare('DELETE FROM presets WHERE name = ?').run(name);
  if (changes === 0) throw new UserError(`You have saved no preset named "${name}".`);
}
