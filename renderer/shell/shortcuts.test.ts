import { expect, test } from 'vitest';
import { commandFor } from './shortcuts.ts';

test.each([
  [{ key: 'e', ctrlKey: true }, false, 'export-csv'],
  [{ key: 'E', ctrlKey: true, shiftKey: true }, false, 'export-json'],
  [{ key: '/', ctrlKey: true, shiftKey: true }, false, 'shortcuts'],
  [{ key: 'F2' }, false, 'edit'],
  [{ key: 'e' }, false, null],
  [{ key: '[', ctrlKey: true, altKey: true }, false, null],
  [{ key: 'e', metaKey: true }, true, 'export-csv'],
  [{ key: 'e', ctrlKey: true }, true, null],
])('%j (on a Mac: %s) asks for %s', (press, isMac, command) => {
  expect(commandFor(press, isMac)).toBe(command);
});
