/** One record's damage must not reach the others. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { sampleResult, sampleRun } from '../core/model/runs.fixture.ts';
import { checkTarget } from '../core/model/target.ts';
import { withSavedPreset } from '../core/planning/saved-preset.ts';
import { scratchFolder } from '../tests/support/scratch.ts';
import { readDraft } from './kernel-draft.ts';
import { APPLICATION_ID, MIGRATIONS } from './migrations.ts';
import { listPresets } from './presets.ts';
import { INSERT_RUN, runToRow } from './rows.ts';
import { openStore } from './store.ts';
import { listTargets } from './targets.ts';

const RUNS = [sampleRun({ id: 'good', tags: ['x'] }), sampleRun({ id: 'bad' }, { name: 'Odd' })];

function savedRuns() {
  const file = join(scratchFolder(), 'lab.db');
  const store = openStore(file);
  store.addRuns(RUNS.map((run) => ({ run, results: [sampleResult(1)] })));
  store.close();
  return file;
}

function savedByVersion1() {
  const file = join(scratchFolder(), 'lab.db');
  const db = new Database(file);
  db.exec(`${MIGRATIONS[0]}; PRAGMA user_version = 1; PRAGMA application_id = ${APPLICATION_ID}`);
  for (const run of RUNS) db.prepare(INSERT_RUN).run(runToRow(run, null));
  db.close();
  return file;
}

function updated(sql) {
  const file = savedRuns();
  new Database(file).exec(sql).close();
  return file;
}

/** As a faulty disk would, behind the back of the indexes. */
function withByteChanged(file) {
  const text = readFileSync(file, 'latin1').replaceAll('"name":"Odd"', '"name"!"Odd"');
  writeFileSync(file, text, 'latin1');
  return file;
}

function open(file) {
  const store = openStore(file);
  onTestFinished(() => store.close());
  return store;
}

test.each([
  ['tags', () => updated(`UPDATE runs SET tags = '["x' WHERE id = 'bad'`)],
  ['a method', () => updated(`UPDATE runs SET method = '{' WHERE id = 'bad'`)],
  [
    'an environment of another shape',
    () => updated(`UPDATE runs SET environment = '{}' WHERE id = 'bad'`),
  ],
  ['a byte', () => withByteChanged(savedRuns())],
  ['a byte, in version 1', () => withByteChanged(savedByVersion1())],
])('a run with damage to %s is listed as damaged, and can be deleted', (_what, arrange) => {
  const store = open(arrange());
  const listed = (filter) => store.listRuns({ sources: ['measured'], ...filter });
  expect(listed().map(({ id, damaged }) => [id, damaged])).toEqual([
    ['bad', true],
    ['good', undefined],
  ]);
  expect(listed({ tag: 'x' })).toHaveLength(1);
  expect(store.listLabels().tags).toContain('x');
  expect(() => store.resolveRun('bad')).toThrow('Run bad is damaged');
  expect(() => store.editRun('bad', { name: 'a' })).toThrow('Run bad is damaged');
  expect(store.resolveRun('good')).toEqual(RUNS[0]);

  store.setTrashed(['bad'], true);
  store.deleteRun('bad');
  expect(listed({ trashed: true })).toEqual([]);
  expect(store.read((prepare) => prepare('PRAGMA integrity_check').pluck().get())).toBe('ok');
});

test("damage to a result is blamed on its run, and left out of a problem's history", () => {
  const store = open(updated(`UPDATE results SET details = '{' WHERE run_id = 'bad'`));
  expect(() => store.getResults('bad')).toThrow('Run bad is damaged');
  const history = store.resultsOfProblem(sampleResult(1).problem, () => true);
  expect(history.map(({ run }) => run.id)).toEqual(['good']);
});

test("damage to a user's code is blamed on its run", () => {
  const store = open(updated(`INSERT INTO kernel_files VALUES ('bad', 0, 'a.cu', '', NULL, '[')`));
  expect(() => store.getImplementations('bad')).toThrow('Run bad is damaged');
});

test.each(['{"source":"mine', 'null', '{"sizes":8,"ssh":8}'])(
  'a preset, a target or a draft stored as %s hides no other, and is not lost',
  (text) => {
    const store = open(
      updated(`INSERT INTO presets VALUES ('bad', 'Why?', '${text}'), ('good', '', '{"sizes":"8"}');
        INSERT INTO targets VALUES ('bad', '${text}'), ('good', '{"slurm":""}');
        INSERT INTO kernel_draft VALUES (1, '${text}')`),
    );
    const presets = store.read(listPresets);
    expect(presets[0]).toEqual({ name: 'bad', question: 'Why?', request: {}, damaged: true });
    expect(withSavedPreset({ preset: 'good' }, presets)).toEqual({ name: 'good', sizes: '8' });
    expect(() => withSavedPreset({ preset: 'bad' }, presets)).toThrow('preset "bad" is damaged');

    const [bad, good] = store.read(listTargets);
    expect(good).toEqual({ name: 'good', target: { slurm: '' } });
    expect(bad).toMatchObject({ name: 'bad', damaged: true });
    expect(() => checkTarget(bad.target)).toThrow('not a host');

    const { source, edited } = store.read(readDraft);
    expect(source.split('\n')).toEqual([expect.stringContaining('draft is damaged'), text]);
    expect(edited).toBe(true);
  },
);
