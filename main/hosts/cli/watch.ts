/** `run --watch`: measures the user's files again each time that one of them is saved. */
import { KernelFileError } from '../../../core/kernels/kernel-file.ts';
import type { UserCode } from '../../../core/model/implementation.ts';
import { MissingFile, watchSaves } from '../../service/kernels/file-watch.ts';
import { loadCode, type FileFlags } from './code-options.ts';
import { stopRequested } from './signals.ts';
import { tell } from './terminal.ts';

/** Saves during a run lead to one more run after it. Ends at Ctrl-C, or a refusal of the flags. */
export async function runOnEachSave(
  files: FileFlags[],
  run: (implementations: UserCode[]) => Promise<void>,
): Promise<void> {
  const named = [...new Set(files.map(({ path }) => path))];
  // A neighbour that is gone stays watched, since it may come back.
  const known = new Set(named);
  for (let isFirst = true; ; isFirst = false) {
    const saved = Promise.withResolvers<null>();
    using watches = new DisposableStack();
    const watch = (paths: string[]): void =>
      watches.defer(watchSaves(paths, () => saved.resolve(null)));
    watch([...known]);
    try {
      // Each save may change which neighbours there are.
      const { implementations, paths } = loadCode(files);
      watch(paths);
      for (const path of paths) known.add(path);
      await run(implementations);
    } catch (error) {
      // The next save may mend the file, or bring it back.
      const isGone = error instanceof MissingFile && !isFirst;
      if (!(error instanceof KernelFileError) && !isGone) throw error;
      tell(`gemmlab: ${error.message}`);
    }
    if ((await Promise.race([stopRequested(), Promise.resolve(null)])) === null) {
      const which = named.length > 1 ? 'one to run them' : 'it to run it';
      tell(`Watching ${named.join(', ')}: save ${which} again, or press Ctrl-C to end.`);
    }
    const status = await Promise.race([stopRequested(), saved.promise]);
    if (status !== null) {
      process.exitCode = status;
      return;
    }
  }
}
