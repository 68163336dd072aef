/** The kernel file that the user opened, and its neighbours. Only a dialog can say which it is. */
import { basename, dirname } from 'node:path';
import type { BrowserWindow, Dialog } from 'electron';
import type { Outcome } from '../../../core/api/contract.ts';
import { ALL_EXTENSIONS } from '../../../core/kernels/user-code.ts';
import type { KernelFile } from '../../../core/model/implementation.ts';
import { loadWithNeighbours, watchSaves } from '../../service/kernels/file-watch.ts';
import { outcomeOf } from '../../service/outcome.ts';

export class KernelWatch {
  readonly #onSaved: (file: Outcome<KernelFile>) => void;
  #watched: { path: string; paths: string[]; end: () => void } | null = null;

  constructor(onSaved: (file: Outcome<KernelFile>) => void) {
    this.#onSaved = onSaved;
  }

  /** Asks for a file, and watches it instead of the last. Null if the user cancels. */
  async open(dialog: Dialog, window: BrowserWindow): Promise<KernelFile | null> {
    const { filePaths } = await dialog.showOpenDialog(window, {
      title: 'Open Kernel',
      filters: [{ name: 'CUDA or Python source', extensions: ALL_EXTENSIONS }],
      properties: ['openFile'],
    });
    const [path] = filePaths;
    return path ? this.#read(path, '') : null;
  }

  /** The flags' paths count from the file's folder. Null if no file is open. */
  reread(nvccFlags: string): KernelFile | null {
    return this.#watched && this.#read(this.#watched.path, nvccFlags);
  }

  stop(): void {
    this.#watched?.end();
    this.#watched = null;
  }

  /** If the file cannot be read, the earlier watch goes on. */
  #read(path: string, nvccFlags: string): KernelFile {
    const loading = { shownAs: basename(path), nvccFlags, workingFolder: dirname(path) };
    const { file, paths: found } = loadWithNeighbours(path, loading);
    // A neighbour that is gone stays watched, since it may come back.
    const earlier = this.#watched?.path === path ? this.#watched.paths : [];
    const paths = [...new Set([...earlier, ...found])];
    const onSave = (): void =>
      void outcomeOf(() => this.#read(path, nvccFlags)).then(this.#onSaved);
    this.stop();
    this.#watched = { path, paths, end: watchSaves(paths, onSave) };
    return file;
  }
}
