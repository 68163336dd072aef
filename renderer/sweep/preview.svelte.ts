import type { SweepPreview } from '../../core/api.ts';
import { messageOf } from '../../core/errors.ts';
import type { SweepRequest } from '../../core/sweep.ts';
import { lab } from '../api/client.svelte.ts';

/** Half-typed input is not worth a complaint. */
const TYPING_PAUSE_MS = 200;

/** What the service makes of a request that is being typed. The last answer stays until the next. */
export class Preview {
  value = $state.raw<SweepPreview | null>(null);
  /** Why the request is refused. */
  error = $state<string | null>(null);
  /** Whether the request has changed since the answer. */
  stale = $state(true);
  /** Requests take turns, so that typing cannot pile up work in the service. */
  #turn: Promise<unknown> = Promise.resolve();

  /** Lives as long as the calling component. What `request` throws is shown like a refusal. */
  constructor(request: () => SweepRequest) {
    $effect(() => {
      const ask = questionOf(request);
      const wanted = new AbortController();
      const timer = setTimeout(() => {
        this.#turn = this.#turn.then(() => this.#answer(ask, wanted.signal));
      }, TYPING_PAUSE_MS);
      this.stale = true;
      return () => {
        clearTimeout(timer);
        wanted.abort();
      };
    });
  }

  async #answer(ask: () => Promise<SweepPreview>, signal: AbortSignal): Promise<void> {
    const isWanted = (): boolean => !signal.aborted;
    if (!isWanted()) return;
    const answer = await ask().then(
      (value) => ({ value, error: null }),
      (error: unknown) => ({ value: null, error: messageOf(error) }),
    );
    if (isWanted()) Object.assign(this, answer, { stale: false });
  }
}

/** Reads the request now, which is what makes the effect follow it, and asks later. */
function questionOf(request: () => SweepRequest): () => Promise<SweepPreview> {
  try {
    const given = request();
    return () => lab.previewSweep(given);
  } catch (error) {
    return () => Promise.reject(new Error(messageOf(error)));
  }
}
