export type * from '../../core/display/tone.ts';
