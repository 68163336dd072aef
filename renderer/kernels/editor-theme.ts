/** The editor's look. It is all design tokens, which reach into a shadow root and follow the theme. */
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const RAISED = { background: 'var(--surface-sunken)', color: 'var(--text)' };
const CONTROL = {
  background: 'var(--surface)',
  color: 'var(--text)',
  border: '1px solid var(--border-strong)',
  borderRadius: '4px',
  fontSize: 'inherit',
};

const frame = EditorView.theme({
  '&': { height: '100%', background: 'var(--surface)', color: 'var(--text)', fontSize: '12px' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--font-code)', lineHeight: '1.5' },
  '.cm-content': { caretColor: 'var(--text)' },
  '.cm-gutters': { background: 'var(--surface)', color: 'var(--text-muted)', border: 'none' },
  '.cm-activeLineGutter': { background: 'none' },
  '&.cm-focused .cm-activeLineGutter': RAISED,
  '.cm-specialChar': { color: 'var(--bad)' },
  '.cm-searchMatch': { background: 'var(--warn-soft)' },
  '.cm-searchMatch-selected': { outline: '1px solid var(--warn)' },
  '&.cm-focused .cm-matchingBracket': { background: 'var(--accent-soft)' },
  '.cm-panels': RAISED,
  '.cm-panels-bottom': { borderTop: 'var(--rule)' },
  '.cm-panel.cm-search [name=close]': { color: 'var(--text)' },
  '.cm-button, .cm-button:active, .cm-textfield': CONTROL,
  '.cm-tooltip': { ...RAISED, border: 'var(--rule)', maxWidth: '480px' },
});

const colours = HighlightStyle.define([
  { tag: tags.comment, color: 'var(--text-muted)' },
  { tag: [tags.keyword, tags.atom, tags.standard(tags.variableName)], color: 'var(--accent)' },
  { tag: tags.typeName, color: 'var(--good)' },
  { tag: [tags.number, tags.meta], color: 'var(--warn)' },
  { tag: tags.string, color: 'var(--bad)' },
  { tag: tags.definition(tags.variableName), fontWeight: '600' },
]);

export const editorTheme: Extension = [frame, syntaxHighlighting(colours)];
