/** Holds a compiled file's kernels to the signatures that they will be called with. */

export interface Parameter {
  name: string;
  type: 'int' | 'float' | 'double' | 'pointer' | 'struct';
}

export interface Entry {
  name: string;
  parameters: Parameter[];
}

/** For the newest cards, PTX gives only a parameter's width. */
const PTX_TYPES: Record<Parameter['type'], string[]> = {
  int: ['u32', 's32', 'b32'],
  float: ['f32', 'b32'],
  double: ['f64', 'b64'],
  pointer: ['u64', 'b64'],
  struct: ['b8'],
};

/** Each kernel's parameter types, by its name. */
function entriesIn(ptx: string): Map<string, string[]> {
  const typesIn = (list: string): string[] =>
    [...list.matchAll(/\.param\b.*?\.([usfb]\d+)\b/g)].map(([, type = '']) => type);
  const entries = [...ptx.matchAll(/\.entry\s+([\w$]+)\s*\(([^)]*)\)/g)];
  return new Map(entries.map(([, name = '', list = '']) => [name, typesIn(list)]));
}

function faultOf({ name, parameters }: Entry, found: Map<string, string[]>): string | null {
  const declared = parameters.map((parameter) => `${parameter.type} ${parameter.name}`);
  const wanted = `${name}(${declared.join(', ')})`;
  const types = found.get(name);
  if (!types) {
    const isMangled = [...found.keys()].some((key) => key.startsWith(`_Z${name.length}${name}`));
    return isMangled
      ? `${name} must be declared extern "C", or its name cannot be found.`
      : `There is no kernel named ${name}: expected extern "C" __global__ void ${wanted}.`;
  }
  if (types.length !== parameters.length) {
    return `${name} takes ${types.length} parameters, not the ${parameters.length} of ${wanted}.`;
  }
  const index = parameters.findIndex(({ type }, at) => !PTX_TYPES[type].includes(types[at] ?? ''));
  return index < 0
    ? null
    : `Parameter ${index + 1} of ${name} must be ${declared[index]}, as in ${wanted}.`;
}

/** What is wrong with the first entry that the PTX does not have as expected; null if it has all. */
export function entryFault(ptx: string, expected: Entry[]): string | null {
  const found = entriesIn(ptx);
  return expected.map((entry) => faultOf(entry, found)).find((fault) => fault !== null) ?? null;
}
