/** Picks the results that stand for a model of card, from all of the runs made on it. */
import { dwarfsCache, isTimed, type RatedResult, type Timed } from '../analysis/metrics.ts';
import { peaksOf } from '../hardware/peaks.ts';
import { LIBRARY_KERNELS } from '../kernels/built-in.ts';
import { maxBy, workOf } from '../model/grouping.ts';
import { type Precision, type Problem, type Shape } from '../model/problem.ts';
import { SOURCES, type Run } from '../model/run.ts';
import { defaultGrid } from '../planning/presets.ts';
import { kindsOf, problemOf } from '../planning/problems.ts';
import { withoutDetails } from './compare.ts';
import { caveatsBetween } from './matching.ts';

export const PICKING_RULE =
  'Figures are the vendor library’s. Of several runs, a measured one comes before an imported or ' +
  'published one, a burst before a sustained load, then the latest. A run that is above peak in a ' +
  'precision gives no figure in it.';

/** With a dimension this small, a product does little but stream its largest operand. */
export const THIN_DIMENSION = 16;
const UNKNOWN_CACHE_BYTES = 64 * 2 ** 20;

/** Every run there is. A history can be long, so it says which runs are worth reading. */
export interface Archive {
  runs: Run[];
  idsWithCube(size: number, precision: Precision): ReadonlySet<string>;
  idsWithThinShape(): ReadonlySet<string>;
  /** It may leave out those of other kernels than the libraries. */
  resultsOf(run: Run): RatedResult[];
}

/** A figure, and the result that it comes from. */
export interface Cited {
  value: number;
  runId: string;
  result: RatedResult;
}

type Sound = Timed<RatedResult>;

function byRule(a: Run, b: Run): number {
  return (
    SOURCES.indexOf(a.source) - SOURCES.indexOf(b.source) ||
    Number(a.method?.sustained ?? false) - Number(b.method?.sustained ?? false) ||
    (b.createdAt ?? '').localeCompare(a.createdAt ?? '') ||
    b.plannedResults - a.plannedResults
  );
}

/** Whether it could be what `gemmlab run` measures when given only its size and precision. */
export function isDefaultProblem(problem: Problem): boolean {
  const { precision, m, n, k } = problem;
  return kindsOf(defaultGrid('gemm'), { precisions: [precision] }).some(
    (kind) => caveatsBetween(problemOf(kind, { m, n, k }), problem) !== null,
  );
}

/** The default problem's arithmetic, however its operands are kept. */
function isPlainProduct(problem: Problem): boolean {
  const storage = { outputType: null, layout: null, order: null, cache: null };
  return isDefaultProblem({ ...problem, ...storage, lda: null, ldb: null, ldc: null });
}

export function isCube(problem: Problem, size: number, precision: Precision): boolean {
  return (
    problem.precision === precision &&
    [problem.m, problem.n, problem.k].every((side) => side === size)
  );
}

export function isThin({ m, n, k }: Shape): boolean {
  return Math.min(m, n, k) <= THIN_DIMENSION;
}

/** How many doublings and halvings lie between a shape and a cube. */
function distanceFromCube({ m, n, k }: Shape, size: number): number {
  return [m, n, k].reduce((sum, dimension) => sum + Math.abs(Math.log2(dimension / size)), 0);
}

function cite(run: Run, result: Sound | undefined, value: number | null | undefined): Cited | null {
  if (!result || value === null || value === undefined) return null;
  return { value, runId: run.id, result: withoutDetails(result) };
}

export class CardFigures {
  /** In the order of `PICKING_RULE`. */
  readonly runs: Run[];
  readonly #archive: Archive;

  constructor(runs: Run[], archive: Archive) {
    this.runs = runs.toSorted(byRule);
    this.#archive = archive;
  }

  /** GFLOP/s. Another layout, output type or cache state stands in only if no run has the default. */
  throughput(size: number, precision: Precision): Cited | null {
    const ids = this.#archive.idsWithCube(size, precision);
    const firstThat = (suits: (problem: Problem) => boolean): Cited | null =>
      this.#first(
        ({ id }) => ids.has(id),
        (run, results) => {
          const found = results.find(
            ({ problem }) => isCube(problem, size, precision) && suits(problem),
          );
          return cite(run, found, found?.gflops);
        },
      );
    return firstThat(isDefaultProblem) ?? firstThat(isPlainProduct);
  }

  /** GFLOP/s in each precision, on the shape that is most like this cube. */
  throughputNear(size: number): Cited[] {
    const found = this.#first(
      () => true,
      (run, results) => {
        const plain = results.filter(({ problem }) => isDefaultProblem(problem));
        const nearest = maxBy(plain, ({ problem }) => -distanceFromCube(problem, size))?.problem;
        if (!nearest) return null;
        const { m, n, k } = nearest;
        return plain
          .filter(({ problem }) => problem.m === m && problem.n === n && problem.k === k)
          .flatMap((result) => cite(run, result, result.gflops) ?? []);
      },
    );
    return found ?? [];
  }

  /** The time of the cube one smaller over this cube's, within one run. */
  oddSizeCost(size: number, precision: Precision): Cited | null {
    const ids = this.#archive.idsWithCube(size - 1, precision);
    return this.#first(
      ({ id }) => ids.has(id),
      (run, results) => {
        const cubes = (side: number): Sound[] =>
          results.filter(
            ({ problem }) => isCube(problem, side, precision) && isDefaultProblem(problem),
          );
        const [odd] = cubes(size - 1);
        const aligned = cubes(size).find(({ kernel }) => kernel === odd?.kernel);
        return cite(run, odd, odd && aligned && odd.timeMs / aligned.timeMs);
      },
    );
  }

  /** The most GB/s on a problem that streams far more than the cache holds. */
  bandwidth(): Cited | null {
    const ids = this.#archive.idsWithThinShape();
    return this.#first(
      ({ id }) => ids.has(id),
      (run, results) => {
        const cacheBytes = peaksOf(run)('fp32', null).cacheBytes ?? UNKNOWN_CACHE_BYTES;
        const streams = ({ problem }: Sound): boolean =>
          isThin(problem) && problem.transfers !== true && dwarfsCache(problem, cacheBytes);
        const best = maxBy(results.filter(streams), ({ gbs }) => gbs ?? 0);
        return cite(run, best, best?.gbs);
      },
    );
  }

  /** GFLOP per joule, on the largest product of a sustained run. */
  efficiency(precision: Precision): Cited | null {
    return this.#first(
      ({ method }) => method?.sustained === true,
      (run, results) => {
        const metered = results.filter(
          ({ problem, sustained }) =>
            problem.precision === precision && sustained?.gflopPerJoule && isPlainProduct(problem),
        );
        const largest = maxBy(metered, workOf);
        return cite(run, largest, largest?.sustained?.gflopPerJoule);
      },
    );
  }

  #first<Found>(
    mayHaveIt: (run: Run) => boolean,
    find: (run: Run, results: Sound[]) => Found | null,
  ): Found | null {
    for (const run of this.runs.filter(mayHaveIt)) {
      const found = find(run, this.#soundResults(run));
      if (found !== null) return found;
    }
    return null;
  }

  /**
   * `cublas` first, since every card has it and a tuned cuBLASLt would flatter those that ran it.
   * What made one figure impossible will have raised its neighbours too, so they go with it.
   */
  #soundResults(run: Run): Sound[] {
    const results = this.#archive.resultsOf(run).filter(isTimed);
    const library = LIBRARY_KERNELS.flatMap((name) => results.filter((r) => r.kernel === name));
    const impossible = library.filter(({ abovePeak }) => abovePeak);
    const doubted = new Set(impossible.map(({ problem }) => problem.precision));
    return library.filter(({ problem }) => !doubted.has(problem.precision));
  }
}
