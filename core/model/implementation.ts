/** What is measured. Each implementation gives the engine kernels, which a plan's steps name. */
import { z } from 'zod';
import { groupsOf } from './grouping.ts';

/** Each part is a plain name on any system, so the path stays under the folder that it is joined to. */
function isPlainPath(path: string): boolean {
  return path.split('/').every((part) => /^[^\p{Cc}\\:]*[^\p{Cc}\\:. ]$/u.test(part));
}

const pathSchema = z.string().refine(isPlainPath, 'Expected a relative path with no ".." in it');
/** Empty for the root itself. */
const folderSchema = pathSchema.or(z.literal(''));

/** The files that a file imports or includes. Paths count from a root that holds them all. */
export const neighboursSchema = z.object({
  /** Where the file itself is. */
  folder: folderSchema,
  /** The folders of nvcc's `-I`. */
  includeFolders: z.array(folderSchema),
  /** Each one's text, by its path. */
  files: z.record(pathSchema, z.string()),
  /** The path of each file that nvcc's flags name, by the word that names it. */
  inFlags: z.record(z.string(), pathSchema).optional(),
  /** Where they were read, as an absolute path. It is neither exported nor imported. */
  root: z.string().optional(),
});
export type Neighbours = z.infer<typeof neighboursSchema>;

/** `name` is the file's name without its folder. The limits are `checkFile`'s to explain. */
export const kernelFileSchema = z.object({
  name: z.string(),
  source: z.string(),
  neighbours: neighboursSchema.optional(),
});
export type KernelFile = z.infer<typeof kernelFileSchema>;

/** NVRTC compiles it. It gives a kernel for each combination of its header's values. */
const headedFile = z.object({ type: z.literal('kernel-file'), file: kernelFileSchema });
/** nvcc builds a C++ statement that follows the file. `nvccFlags` is split as a shell would. */
const hostCall = z.object({
  type: z.literal('host-call'),
  file: kernelFileSchema,
  statement: z.string(),
  nvccFlags: z.string().default(''),
});
/** A function of torch tensors. */
const pythonFunction = z.object({
  type: z.literal('python'),
  file: kernelFileSchema,
  function: z.string(),
});

/** A user's file, and how it is called. */
export const userCodeSchema = z.discriminatedUnion('type', [headedFile, hostCall, pythonFunction]);
export type UserCode = z.infer<typeof userCodeSchema>;
export const USER_CODE_TYPES = userCodeSchema.options.map(({ shape }) => shape.type.value);

/** It is unique in a run. It is the kernel's own name, or the start of each combination's. */
const named = { name: z.string().min(1) };

export const userImplementationSchema = z.discriminatedUnion('type', [
  headedFile.extend(named),
  hostCall.extend(named),
  pythonFunction.extend(named),
]);
export type UserImplementation = z.infer<typeof userImplementationSchema>;

export const implementationSchema = z.discriminatedUnion('type', [
  /** A vendor's library, or one of our own kernels. */
  z.object({ type: z.literal('built-in'), ...named }),
  ...userImplementationSchema.options,
]);
export type Implementation = z.infer<typeof implementationSchema>;
export type ImplementationOf<Type extends Implementation['type']> = Extract<
  Implementation,
  { type: Type }
>;

/** Whether a result's kernel is this implementation's, or one of its combinations. */
export function isKernelOf({ name }: Pick<Implementation, 'name'>, kernel: string): boolean {
  return kernel === name || kernel.startsWith(`${name}[`);
}

export function usersOf(implementations: Implementation[]): UserImplementation[] {
  return implementations.filter((one) => one.type !== 'built-in');
}

/** Such a sweep's problems take PyTorch's defaults. */
export function isAllPython(users: Pick<UserCode, 'type'>[]): boolean {
  return users.length > 0 && users.every(({ type }) => type === 'python');
}

/** Whether a kernel is the user's own code. */
export function isUsersKernel(implementations: Implementation[], kernel: string): boolean {
  return implementations.some((one) => one.type !== 'built-in' && isKernelOf(one, kernel));
}

/** Whatever the steps name is built in, unless one of the user's gives it. */
export function implementationsOf(
  steps: { kernels: string[] }[],
  users: UserImplementation[] = [],
): Implementation[] {
  const names = [...new Set(steps.flatMap(({ kernels }) => kernels))];
  const builtIn = names.filter((name) => !isUsersKernel(users, name));
  return [...builtIn.map((name) => ({ type: 'built-in', name }) as const), ...users];
}

function bareFile({ name, source }: KernelFile): KernelFile {
  return { name, source };
}

/** The user's code that a run measured. Both are absent if there is none. */
export interface MeasuredCode {
  implementations?: UserImplementation[];
  /** The first one's file, for scripts that know of only one. */
  kernelFile?: KernelFile;
}

export function measuredCode(implementations: UserImplementation[]): MeasuredCode {
  const [first] = implementations;
  return first ? { implementations, kernelFile: bareFile(first.file) } : {};
}

/** A file with a header, as the only code of its run. */
export function soleImplementation(file: KernelFile): UserImplementation {
  return { type: 'kernel-file', name: file.name, file };
}

/** As it goes to another database, where this machine's folders mean nothing. */
export function withoutRoot(implementation: UserImplementation): UserImplementation {
  const { file } = implementation;
  const { folder = '', includeFolders = [], files = {}, inFlags } = file.neighbours ?? {};
  const neighbours = { folder, includeFolders, files, ...(inFlags && { inFlags }) };
  if (Object.keys(files).length === 0) return { ...implementation, file: bareFile(file) };
  return { ...implementation, file: { ...file, neighbours } };
}

/** The implementations of each file, which share its text. */
export function byFile<Code extends UserCode>(implementations: Code[]): [Code, ...Code[]][] {
  return groupsOf(implementations, ({ file }) => JSON.stringify(file));
}
