import type { Reporter, TestCase, TestModule } from 'vitest/node';

/** The only things whose absence may skip a test in CI. */
const MAY_BE_ABSENT_IN_CI = ['a GPU', 'the Electron runtime'];

function reasonOf(test: TestCase): string {
  const result = test.result();
  return (result.state === 'skipped' && result.note) || 'no reason given';
}

function mayBeSkipped(test: TestCase): boolean {
  return MAY_BE_ABSENT_IN_CI.some((what) => reasonOf(test).startsWith(`needs ${what}`));
}

function print(heading: string, tests: TestCase[]) {
  if (tests.length === 0) return;
  console.log(heading);
  for (const test of tests) {
    console.log(`  ${test.module.relativeModuleId} > ${test.fullName}: ${reasonOf(test)}`);
  }
}

/** Names each skipped test. With GEMMLAB_STRICT_SKIPS set, an avoidable skip fails the run. */
export default class SkipReporter implements Reporter {
  private filtersByName = false;

  onInit(vitest) {
    this.filtersByName = vitest.config.testNamePattern !== undefined;
  }

  onTestRunEnd(modules: readonly TestModule[]) {
    const skipped = modules
      .flatMap((module) => [...module.children.allTests('skipped')])
      .filter((test) => !this.filtersByName || test.options.mode === 'run');
    print('Skipped:', skipped);

    const avoidable = skipped.filter((test) => !mayBeSkipped(test));
    if (process.env.GEMMLAB_STRICT_SKIPS && avoidable.length > 0) {
      print('These tests must not be skipped here:', avoidable);
      process.exitCode = 1;
    }
  }
}
