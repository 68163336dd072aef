/** Sorts series of results into panels, each in the form that suits its shapes. */
import { problemLabel, traitLabels } from '../../model/format.ts';
import { commonTo, distinct, groupsOf } from '../../model/grouping.ts';
import { OPERATIONS, shapeLabel, type Problem } from '../../model/problem.ts';
import { rateUnitOf, type RateUnit } from '../rate-unit.ts';
import { legendOf, type LegendEntry, type Mark } from './figure.ts';
import { measuresOf, type MeasureName } from './measures.ts';
import { PALETTE } from './palette.ts';
import { familiesOf, familyLabel, type Family } from './panels/families.ts';

export interface LabelledRow {
  label: string;
  marks: Mark[];
}

/**
 * `lines` and `heat` are a family's curve and grid. `rows` has a row of bars for each problem, and
 * `ladder` one bar for each series on one problem. `scatter` is for too many shapes to name.
 */
export type Form =
  | { form: 'lines' | 'heat'; family: Family }
  | { form: 'rows' | 'ladder'; rows: LabelledRow[] }
  | { form: 'scatter' };

export type Panel = Form & { title: string; unit: RateUnit; marks: Mark[] };

export interface Plot {
  /** What every result has in common, such as `bf16 TN cold`. */
  shared: string;
  caption: string;
  panels: Panel[];
  /** Empty if every panel names its series itself. */
  legend: LegendEntry[];
  measures: MeasureName[];
  /** Whether panels in one unit start on one scale. */
  sameScale: boolean;
}

export interface PlotSettings extends Partial<Pick<Plot, 'caption' | 'sameScale' | 'measures'>> {
  /** Problems that differ in this never share a panel. By default, their precision. */
  panelOf?: (problem: Problem) => string;
}

/** More bars than this in a row are better each named. */
const MOST_BARS = 4;
const MOST_LADDERS = 12;
const MOST_ROWS = 48;

const problemOf = ({ result }: Mark): Problem => result.problem;
const shapeOf = (mark: Mark): string => shapeLabel(problemOf(mark));
const traitsOf = (mark: Mark): string => traitLabels(problemOf(mark)).join(' ');

function unitOf(marks: Mark[]): RateUnit {
  return rateUnitOf(marks.map(({ result }) => result));
}

/** The words that are true of all these marks, without those that have been said. */
function commonWords(marks: Mark[], said: string[] = []): string[] {
  const words = marks.map((mark) => [shapeOf(mark), ...traitLabels(problemOf(mark))]);
  return commonTo(words).filter((word) => !said.includes(word));
}

function titled(form: Form, marks: Mark[], said: string[], lead: string[] = []): Panel {
  const title = [...lead, ...commonWords(marks, said)].filter(Boolean).join(' ');
  return { ...form, title, unit: unitOf(marks), marks };
}

function familyPanels(family: Family, marks: Mark[], said: string[]): Panel[] {
  const label = familyLabel(family);
  if (family.kind === 'curve') return [titled({ form: 'lines', family }, marks, said, [label])];
  return groupsOf(marks, ({ name }) => name).map((one) =>
    titled(
      { form: 'heat', family },
      one,
      [...said, ...one[0].name.split(' ')],
      [`${one[0].name},`, label],
    ),
  );
}

function ladderPanel(marks: Mark[], said: string[]): Panel {
  const fastestFirst = marks.toSorted((a, b) => a.result.timeMs - b.result.timeMs);
  const rows = fastestFirst.map((mark) => ({ label: mark.name, marks: [mark] }));
  return titled({ form: 'ladder', rows }, marks, said);
}

/** `problems` holds the marks of each. */
function loosePanels(problems: Mark[][], said: string[]): Panel[] {
  const isCrowded = problems.some(({ length }) => length > MOST_BARS);
  if (problems.length === 1 || (isCrowded && problems.length <= MOST_LADDERS)) {
    return problems.map((marks) => ladderPanel(marks, said));
  }
  const byUnit = Object.groupBy(problems, unitOf);
  const groups = [byUnit['GFLOP/s'], byUnit['GB/s']].filter((group) => group !== undefined);
  const common = commonWords(problems.flat());
  return groups.map((group) => {
    const marks = group.flat();
    const limit = unitOf(marks) === 'GB/s' ? 'memory-bound' : 'compute-bound';
    const isLimitKnown = marks.every(({ result }) => result.bound !== null);
    const words = [
      ...common.filter((word) => !said.includes(word)),
      ...(groups.length > 1 && isLimitKnown ? [limit] : []),
    ];
    const rows = group.map((one) => ({ label: commonWords(one, common).join(' '), marks: one }));
    const form: Form = problems.length > MOST_ROWS ? { form: 'scatter' } : { form: 'rows', rows };
    return { ...form, title: words.join(' '), unit: unitOf(marks), marks };
  });
}

function panelsOf(marks: Mark[], said: string[]): Panel[] {
  const series = groupsOf(marks, ({ name }) => name);
  // One line must not join results that differ in more than their shape, such as in layout.
  const isMixed = series.some((one) => distinct(one, traitsOf).length > 1);
  const kindOf = (mark: Mark): string =>
    isMixed ? traitsOf(mark) : OPERATIONS[problemOf(mark).op].dimensions.join();
  const problems = groupsOf(marks, (mark) =>
    isMixed ? problemLabel(problemOf(mark)) : kindOf(mark) + shapeOf(mark),
  );
  const lacksColours = series.length > PALETTE.series.length && problems.length <= MOST_LADDERS;

  const loose = new Set(problems);
  const panels = groupsOf(lacksColours ? [] : problems, ([first]) => kindOf(first)).flatMap(
    (alike) => {
      const byShape = new Map(alike.map((group) => [problemOf(group[0]), group]));
      return familiesOf([...byShape.keys()]).flatMap((family) => {
        const members = family.shapes
          .map((shape) => byShape.get(shape))
          .filter((group) => group !== undefined);
        for (const member of members) loose.delete(member);
        return familyPanels(family, members.flat(), said);
      });
    },
  );
  return [...panels, ...loosePanels([...loose], said)];
}

/** A series is the marks of one name. With no marks there are no panels. */
export function plotOf(marks: Mark[], settings: PlotSettings = {}): Plot {
  const keyOf = settings.panelOf ?? (({ precision }) => precision);
  const said = commonWords(marks);
  const groups = groupsOf(marks, (mark) => keyOf(problemOf(mark)));
  const panels = groups.flatMap((group) => panelsOf(group, said));
  const needsLegend = panels.some(({ form }) => form !== 'ladder' && form !== 'heat');
  return {
    shared: said.join(' '),
    caption: settings.caption ?? '',
    panels,
    legend: needsLegend ? legendOf(marks) : [],
    measures: measuresOf(marks, settings.measures),
    sameScale: settings.sameScale ?? panels.every(({ form }) => form !== 'ladder'),
  };
}
