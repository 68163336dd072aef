/** The one kernel that is in the window's editor. */
import { kernelDraftSchema, type KernelDraft } from '../core/kernels/draft.ts';
import { soundJsonIn } from './rows.ts';
import type { Prepare } from './run-search.ts';

/** It may hold the only copy of the user's code, so the editor shows it, as unsaved work. */
function remainsOf(text: string): KernelDraft {
  const source = `// The saved draft is damaged. What is left of its JSON follows.\n${text}`;
  return { name: 'damaged_draft.cu', source, sizes: '', edited: true, held: false, runId: null };
}

export function readDraft(prepare: Prepare): KernelDraft | null {
  const row = prepare<{ draft: string }>('SELECT draft FROM kernel_draft').get();
  return row ? (soundJsonIn(row.draft, kernelDraftSchema) ?? remainsOf(row.draft)) : null;
}

export function writeDraft(prepare: Prepare, draft: KernelDraft): void {
  prepare('INSERT OR REPLACE INTO kernel_draft VALUES (1, ?)').run(JSON.stringify(draft));
}
