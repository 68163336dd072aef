/** Finds the files that a user's file imports or includes, by reading it. Nothing is run. */
import { readFileSync, statSync } from 'node:fs';
import { dirname, extname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { split } from 'shlex';
import { EXTENSIONS, isPython } from '../../../core/kernels/user-code.ts';
import { messageOf, UserError } from '../../../core/model/errors.ts';
import { neighboursSchema, type Neighbours } from '../../../core/model/implementation.ts';
import { includeOperands } from '../../engine/includes.ts';

export const MOST_NEIGHBOUR_BYTES = 2_000_000;

const IMPORT = /^[ \t]*import[ \t]+([\w. \t,]+)/gm;
const FROM_IMPORT = /^[ \t]*from[ \t]+(\.*)([\w.]*)[ \t]+import\b[ \t]*(\([^)]*\)|.*)/gm;
/** As an extension that is built on import names its sources. */
const NAMED_SOURCE = new RegExp(
  `["']([\\w./-]+\\.(?:${EXTENSIONS['host-call'].join('|')}))["']`,
  'g',
);

/** Each one's text, by its absolute path. */
type Texts = Map<string, string>;

function sizeOf(path: string): number | null {
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats.size : null;
  } catch {
    return null;
  }
}

/** The names in `a as b, c`, with any brackets and comments. */
function namesIn(list: string): string[] {
  const items = list.replace(/#.*/g, '').split(',');
  return items.flatMap((item) => /[\w.]+/.exec(item)?.[0] ?? []);
}

/** The files that importing `a.b` from this folder could read. */
function moduleFiles(folder: string, dotted: string): string[] {
  const parts = dotted.split('.').filter((part) => part !== '');
  return parts.flatMap((_, index) => {
    const module = join(folder, ...parts.slice(0, index + 1));
    return [join(module, '__init__.py'), `${module}.py`];
  });
}

/** The packages that a file is in, from the inside out. */
function packagesOf(path: string): string[] {
  const folder = dirname(path);
  const isPackage = folder !== path && sizeOf(join(folder, '__init__.py')) !== null;
  return isPackage ? [folder, ...packagesOf(folder)] : [];
}

/** What the worker puts on `sys.path`: a member of a package is imported from outside that. */
function homesOf(path: string): string[] {
  const packages = isPython({ name: path }) ? packagesOf(path) : [];
  return [dirname(packages.at(-1) ?? path), dirname(path)];
}

function importedBy(path: string, text: string, homes: string[]): string[] {
  const code = text.replace(/\\\r?\n/g, ' ');
  const plain = [...code.matchAll(IMPORT)]
    .flatMap(([, list = '']) => namesIn(list))
    .flatMap((name) => homes.flatMap((home) => moduleFiles(home, name)));
  const from = [...code.matchAll(FROM_IMPORT)].flatMap(([, dots = '', module = '', list = '']) => {
    const folders = dots === '' ? homes : [resolve(path, '../'.repeat(dots.length))];
    return folders.flatMap((folder) =>
      ['', ...namesIn(list)].flatMap((name) => moduleFiles(folder, `${module}.${name}`)),
    );
  });
  const packages = packagesOf(path).map((folder) => join(folder, '__init__.py'));
  const sources = [...code.matchAll(NAMED_SOURCE)].map(([, name = '']) =>
    join(dirname(path), name),
  );
  return [...packages, ...plain, ...from, ...sources].filter((each) => sizeOf(each) !== null);
}

/** Each header is the first that the compiler would find. One with an absolute path is the machine's. */
function includedBy(path: string, text: string, includeFolders: string[]): string[] {
  return includeOperands(text).flatMap((operand) => {
    const [, quote, name] = /^(["<])(.+)[">]$/.exec(operand) ?? [];
    if (name === undefined || isAbsolute(name)) return [];
    const folders = quote === '"' ? [dirname(path), ...includeFolders] : includeFolders;
    return folders.map((folder) => join(folder, name)).find((each) => sizeOf(each) !== null) ?? [];
  });
}

/** All that the file and its further sources lead to, or null if that is too much. */
function reachedFrom(
  path: string,
  source: string,
  further: string[],
  includeFolders: string[],
): Texts | null {
  const texts: Texts = new Map([[path, source]]);
  const homes = homesOf(path);
  let bytes = 0;
  for (const [from, text] of texts) {
    const named = isPython({ name: from })
      ? importedBy(from, text, homes)
      : includedBy(from, text, includeFolders);
    for (const next of [...named, ...further]) {
      if (texts.has(next)) continue;
      bytes += sizeOf(next) ?? 0;
      if (bytes > MOST_NEIGHBOUR_BYTES) return null;
      texts.set(next, readText(next));
    }
  }
  texts.delete(path);
  return texts;
}

/** The decoder drops a byte order mark. */
export function readText(path: string, shownAs = path): string {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    throw new UserError(`"${shownAs}" cannot be read (${messageOf(error).replace(/, .*/s, '')}).`);
  }
}

function wordsOf(nvccFlags: string): string[] {
  try {
    return split(nvccFlags);
  } catch (error) {
    throw new UserError(`nvcc's flags cannot be read (${messageOf(error)}).`);
  }
}

/** nvcc takes `-I a`, `-Ia`, `-I=a,b` and `--include-path a`. */
function includeFoldersIn(nvccFlags: string): string[] {
  return wordsOf(nvccFlags).flatMap((word, index, words) => {
    const [, joined] = /^(?:-I|--include-path)=?(.*)/.exec(word) ?? [];
    const list = joined === '' ? words[index + 1] : joined;
    return list?.split(',') ?? [];
  });
}

/** The path of each source or header that is a word of the flags, by that word. */
function sourcesIn(nvccFlags: string, workingFolder: string): [word: string, path: string][] {
  return wordsOf(nvccFlags)
    .filter((word) => ['c', ...EXTENSIONS['host-call']].includes(extname(word).slice(1)))
    .map((word): [string, string] => [word, resolve(workingFolder, word)])
    .filter(([, path]) => sizeOf(path) !== null);
}

function commonFolder([first = '', ...others]: string[]): string {
  const isOutside = (folder: string, path: string): boolean =>
    relative(folder, path).split(sep)[0] === '..';
  let folder = first;
  for (const path of others) while (isOutside(folder, path)) folder = dirname(folder);
  return folder;
}

export interface Surroundings {
  neighbours: Neighbours;
  /** False if some were left out, being too many or having paths that could not be copied safely. */
  isWhole: boolean;
}

/**
 * An include folder that makes them too many, such as a large library's, is not searched.
 * @param workingFolder What the flags' paths count from.
 */
export function neighboursOf(
  path: string,
  source: string,
  nvccFlags: string,
  workingFolder: string,
): Surroundings {
  const includeFolders = includeFoldersIn(nvccFlags).map((each) => resolve(workingFolder, each));
  const inFlags = sourcesIn(nvccFlags, workingFolder);
  const further = inFlags.map(([, each]) => each);
  const searched: string[] = [];
  let texts = reachedFrom(path, source, further, []);
  let isWhole = texts !== null;
  for (const folder of includeFolders) {
    const more = reachedFrom(path, source, further, [...searched, folder]);
    if (more) searched.push(folder);
    texts = more ?? texts;
    isWhole &&= more !== null;
  }
  const found = [...(texts ?? [])].sort(([one], [other]) => (one < other ? -1 : 1));
  const root = commonFolder([...homesOf(path), ...includeFolders, ...found.map(([each]) => each)]);
  const inRoot = (each: string): string => relative(root, each).split(sep).join('/');
  const { data } = neighboursSchema.safeParse({
    folder: inRoot(dirname(path)),
    includeFolders: includeFolders.map(inRoot),
    files: Object.fromEntries(found.map(([each, text]) => [inRoot(each), text])),
    ...(texts &&
      further.length > 0 && {
        inFlags: Object.fromEntries(inFlags.map(([word, each]) => [word, inRoot(each)])),
      }),
    root,
  });
  const alone = { folder: '', includeFolders: [], files: {}, root: dirname(path) };
  return { neighbours: data ?? alone, isWhole: isWhole && data !== undefined };
}
