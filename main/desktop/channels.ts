/** Every message between the window and the main process. */
import type { Bridge } from '../../core/api.ts';

/** What the window may ask. Each channel is the bridge's method of the same name. */
export type Requests = Pick<Bridge, 'call' | 'saveFile'>;

/** Carries a `LabEvent` to the window. */
export const EVENT_CHANNEL = 'event';
