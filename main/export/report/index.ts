/** Reports: one HTML file each, with no script, that loads nothing. */
export { comparisonReport } from './comparison.ts';
export { runsReport } from './run.ts';
