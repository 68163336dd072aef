/** What a colour means. Words always say the same, so that nothing depends on seeing it. */
export type Tone = 'neutral' | 'info' | 'good' | 'warn' | 'bad';

export interface Tag {
  text: string;
  tone: Tone;
}
