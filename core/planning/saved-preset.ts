/** A sweep that the user has named, to be run like a built-in preset. */
import { z } from 'zod';
import { UserError } from '../model/errors.ts';
import { chooseOne } from '../model/choices.ts';
import { PRESETS } from './presets.ts';
import { sweepRequestSchema, userCodeIn, type SweepRequest } from './request.ts';

export const savedPresetSchema = z.strictObject({
  name: z.string(),
  /** The question that it answers; may be empty. */
  question: z.string(),
  /** Its own `preset`, if it has one, is a built-in one. */
  request: sweepRequestSchema,
});
export type SavedPreset = z.infer<typeof savedPresetSchema> & {
  /** Its stored request cannot be read, and is given as empty. */
  damaged?: true;
};

const MAX_NAME_LENGTH = 40;
const MAX_QUESTION_LENGTH = 200;

export function isSameName(one: string, other: string): boolean {
  return one.trim().toLowerCase() === other.trim().toLowerCase();
}

export function isBuiltInPreset(name: string): boolean {
  return PRESETS.some((preset) => isSameName(preset.name, name));
}

/** A name is one word that any shell takes unquoted, since it follows `gemmlab run`. */
export function checkPresetWording({ name, question }: SavedPreset): void {
  if (!/^[a-z\d][\w.-]*$/i.test(name) || name.length > MAX_NAME_LENGTH) {
    throw new UserError(
      `A preset's name is one word of up to ${MAX_NAME_LENGTH} letters, digits, dots, dashes or underscores, such as my-shapes.`,
    );
  }
  if (isBuiltInPreset(name)) {
    throw new UserError(`"${name}" is a built-in preset: choose another name.`);
  }
  if (question.length > MAX_QUESTION_LENGTH) {
    throw new UserError(`A preset's question has at most ${MAX_QUESTION_LENGTH} characters.`);
  }
}

export function whyDamaged({ name, damaged }: SavedPreset): string | null {
  return damaged ? `The preset "${name}" is damaged: save it again, or delete it.` : null;
}

/** Replaces a saved preset's name with its fields, which the request's own override. */
export function withSavedPreset(request: SweepRequest, saved: SavedPreset[]): SweepRequest {
  const { preset, ...fields } = request;
  if (preset === undefined) return request;
  const names = [...PRESETS, ...saved].map(({ name }) => name);
  const name = chooseOne('preset', preset, names);
  const found = saved.find((candidate) => candidate.name === name);
  if (!found) return request;
  const damage = whyDamaged(found);
  if (damage !== null) throw new UserError(damage);
  const given = Object.entries<unknown>(fields).filter(([, value]) => value !== undefined);
  // Code that is given replaces the preset's, in whichever field each has it.
  const { kernelFile, implementations, ...settings } = found.request;
  const code = userCodeIn(request).length > 0 ? {} : { kernelFile, implementations };
  return { name, ...settings, ...code, ...Object.fromEntries(given) };
}
