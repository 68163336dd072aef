/** One engine process, and the service's end of the protocol. */
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { replySchema, type Reply, type Request } from '../engine/protocol.ts';
import { ENGINE_SCRIPT } from '../paths.ts';

/** Any program that speaks the protocol on its stdin and stdout. */
export interface EngineCommand {
  program: string;
  args: string[];
  /** Added to this process's environment. */
  env: Record<string, string>;
}

export function localEngine(env: Record<string, string> = {}): EngineCommand {
  return {
    program: process.execPath,
    args: [ENGINE_SCRIPT],
    // Kernels are compiled on Node's thread pool.
    env: { ELECTRON_RUN_AS_NODE: '1', UV_THREADPOOL_SIZE: String(availableParallelism()), ...env },
  };
}

/** The engine ended, hung or broke the protocol, and is of no more use. */
export class EngineFailure extends Error {
  override name = 'EngineFailure';
}

const STDERR_TAIL_CHARACTERS = 4000;
const REASON_CHARACTERS = 300;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** A driver can take long to tear a killed process down, and Cancel must not wait for it. */
const EXIT_WAIT_MS = 700;
const REPLY_TYPES = new Set<unknown>(replySchema.options.map(({ shape }) => shape.type.value));

export class EngineClient {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #ended: Promise<void>;
  readonly #replies: Reply[] = [];
  #failure: EngineFailure | null = null;
  #stderrTail = '';
  #wake: (() => void) | null = null;

  constructor({ program, args, env }: EngineCommand) {
    // In its own process group, the engine does not get the terminal's Ctrl-C, which would
    // otherwise look like a crash of whichever kernel was running.
    const child = spawn(program, args, {
      env: { ...process.env, ...env },
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    this.#child = child;
    child.on('error', ({ message }) => this.#fail(`The engine could not be run (${message}).`));
    // A write to a dead engine fails; `close` reports the death with its cause.
    child.stdin.on('error', () => undefined);
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#stderrTail = (this.#stderrTail + text).slice(-STDERR_TAIL_CHARACTERS);
    });
    createInterface({ input: child.stdout }).on('line', (line) => this.#readLine(line));
    this.#ended = new Promise((resolve) => {
      child.on('close', (status, signal) => {
        this.#fail(describeExit(status, signal, this.#stderrTail));
        resolve();
      });
    });
  }

  get isAlive(): boolean {
    return this.#failure === null;
  }

  send(request: Request): void {
    this.#child.stdin.write(`${JSON.stringify(request)}\n`);
  }

  /**
   * The next reply; those sent before a failure still arrive.
   * @param limitS How long the engine may be silent before it is killed; null is for ever.
   * @throws EngineFailure
   */
  async receive(limitS: number | null): Promise<Reply> {
    for (;;) {
      const reply = this.#replies.shift();
      if (reply) return reply;
      if (this.#failure) throw this.#failure;
      await this.#nextNews(limitS);
    }
  }

  /** Ends the engine, whatever it is doing. Its death frees the device and the device's lock. */
  async kill(): Promise<void> {
    this.#replies.length = 0;
    this.#fail('The engine was stopped.');
    await Promise.race([this.#ended, delay(EXIT_WAIT_MS, undefined, { ref: false })]);
  }

  async #nextNews(limitS: number | null): Promise<void> {
    const news = new Promise<void>((resolve) => (this.#wake = resolve));
    if (limitS === null) return news;

    // If this process was busy or suspended, the reply may be lying in the pipe. Immediates run
    // after pending input is read, so only an engine that was really silent is blamed.
    let verdict: NodeJS.Immediate | undefined;
    const reason = `No sign of life within the time limit of ${Number(limitS.toFixed(1))} s: it hung, and was stopped.`;
    const timer = setTimeout(
      () => (verdict = setImmediate(() => this.#fail(reason))),
      Math.min(limitS * 1000, LONGEST_TIMER_MS),
    );
    await news;
    clearTimeout(timer);
    clearImmediate(verdict);
  }

  #readLine(line: string): void {
    const message = parseMessage(line);
    if (message === null || this.#failure) return;
    const parsed = replySchema.safeParse(message);
    if (parsed.success) {
      this.#replies.push(parsed.data);
      this.#wake?.();
      return;
    }
    const faults = parsed.error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`);
    this.#fail(`The engine sent an invalid reply (${faults[0]}).`);
  }

  #fail(reason: string): void {
    this.#failure ??= new EngineFailure(reason);
    this.#child.kill('SIGKILL');
    this.#wake?.();
  }
}

/** Null for what is not the protocol's, such as a login banner or a library's greeting. */
function parseMessage(line: string): object | null {
  try {
    const value: unknown = JSON.parse(line);
    const isReply = value instanceof Object && 'type' in value && REPLY_TYPES.has(value.type);
    return isReply ? value : null;
  } catch {
    return null;
  }
}

function describeExit(status: number | null, signal: string | null, stderr: string): string {
  const how = signal === null ? `exited with status ${status}` : `was ended by ${signal}`;
  const lines = stderr.trim().split(/\s*\n\s*/);
  // After an uncaught exception, Node prints a stack and its own version below the cause.
  const cause = lines.findLast((line) => /^\w*Error\b/.test(line)) ?? lines.at(-1);
  return cause ? `The engine ${how}: ${cause.slice(0, REASON_CHARACTERS)}` : `The engine ${how}.`;
}
