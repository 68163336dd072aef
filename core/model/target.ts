/** Where an engine runs: behind the system's `ssh`, its `srun`, both, or (with neither) here. */
import { z } from 'zod';
import { UserError } from './errors.ts';

export const MAX_NAME_LENGTH = 60;

export const targetSchema = z.strictObject({
  /** A name in ssh's configuration, `user@host`, `user@host:port` or `ssh://user@host:port`. */
  ssh: z.string().optional(),
  /** Options for `srun`, such as `-p gpu --gres=gpu:1`; may be empty. With `ssh`, it runs there. */
  slurm: z.string().optional(),
  /** The Python program there, if not that of the active environment. */
  python: z.string().min(1).optional(),
  /** What the user calls it. It plays no part in reaching it. */
  name: z.string().max(MAX_NAME_LENGTH).optional(),
});
export type Target = z.infer<typeof targetSchema>;

export const savedTargetSchema = z.strictObject({ name: z.string(), target: targetSchema });
export type SavedTarget = z.infer<typeof savedTargetSchema> & {
  /** Its record cannot be read. Its host is given as empty, so it cannot pass for this machine. */
  damaged?: true;
};

/** A target that is being reached, before it has described its machine. */
export interface Connection {
  id: string;
  target: Target;
  /** `queued`: the job waits in Slurm's queue, for which there is no time limit. */
  phase: 'connecting' | 'copying' | 'queued' | 'starting';
  /** The same, in words that name the target. */
  current: string;
}

const HOST = /^[\w[][\w.@:%+/[\]-]*$/;
const MAX_HOST_LENGTH = 255;
const MAX_OPTIONS_LENGTH = 2000;

export function isRemote({ ssh, slurm }: Target = {}): boolean {
  return ssh !== undefined || slurm !== undefined;
}

/** Equal for equal targets. */
export function targetKey({ ssh, slurm, python }: Target = {}): string {
  return JSON.stringify([ssh, slurm?.trim(), python]);
}

/** Such as `gpu-box`, `Slurm (-p gpu)` or `Slurm on login (-p gpu)`. */
export function targetAddress({ ssh, slurm }: Target = {}): string {
  if (slurm === undefined) return ssh ?? 'this machine';
  const place = ssh === undefined ? 'Slurm' : `Slurm on ${ssh}`;
  return slurm.trim() === '' ? place : `${place} (${slurm.trim()})`;
}

export function targetLabel(target: Target = {}): string {
  return target.name ?? targetAddress(target);
}

/** What `ssh` is given. It takes a port only in a URI, and would look `host:port` up as a name. */
export function sshDestination(host: string): string {
  return /^([^/]+@)?([^:@/]+|\[.+\]):\d+$/.test(host) ? `ssh://${host}` : host;
}

/** Older versions of ssh paste the host into a ProxyCommand, so shell syntax is refused too. */
export function checkTarget({ ssh, slurm }: Target): void {
  if (ssh?.startsWith('-')) {
    throw new UserError(`A host cannot start with "-", since ssh would take it for an option.`);
  }
  if (ssh !== undefined && (!HOST.test(ssh) || ssh.length > MAX_HOST_LENGTH)) {
    throw new UserError(
      `${JSON.stringify(ssh)} is not a host: give a name from your ssh configuration, user@host or user@host:port.`,
    );
  }
  if (slurm !== undefined && (/\p{Cc}/u.test(slurm) || slurm.length > MAX_OPTIONS_LENGTH)) {
    throw new UserError(`Slurm's options are one line of up to ${MAX_OPTIONS_LENGTH} characters.`);
  }
}
