import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { hostname, userInfo } from 'node:os';
import { join } from 'node:path';
import { vi } from 'vitest';
import { freePort, startDaemon } from './daemons.ts';

const [MUNGED, SLURMCTLD, SLURMD] = ['munged', 'slurmctld', 'slurmd'].map((n) => `/usr/sbin/${n}`);
export const hasSlurm = [MUNGED, SLURMCTLD, SLURMD, '/usr/bin/srun'].every(existsSync);

/**
 * A real one-node Slurm on loopback, with its key and state in `folder`. Jobs run in the partition
 * `open`; in `shut` they wait until it is brought up.
 */
export async function startSlurm(folder) {
  const at = (name) => join(folder, name);
  const { username } = userInfo();
  const env = { SLURM_CONF: at('slurm.conf') };
  for (const name of ['state', 'spool']) mkdirSync(at(name));
  writeFileSync(at('munge.key'), randomBytes(128), { mode: 0o600 });
  const configuration = `
    ClusterName=test
    SlurmctldHost=${hostname().split('.')[0]}(127.0.0.1)
    SlurmctldPort=${await freePort()}
    SlurmdPort=${await freePort()}
    CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
    SlurmUser=${username}
    SlurmdUser=${username}
    AuthType=auth/munge
    AuthInfo=socket=${at('munge.socket')}
    StateSaveLocation=${at('state')}
    SlurmdSpoolDir=${at('spool')}
    SlurmctldPidFile=${at('slurmctld.pid')}
    SlurmdPidFile=${at('slurmd.pid')}
    ProctrackType=proctrack/linuxproc
    TaskPlugin=task/none
    MpiDefault=none
    SelectType=select/cons_tres
    SelectTypeParameters=CR_CPU
    SchedulerParameters=sched_interval=1
    SlurmdParameters=config_overrides
    MessageTimeout=60
    NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=4
    PartitionName=open Nodes=node Default=YES
    PartitionName=shut Nodes=node State=DOWN\n`;
  writeFileSync(env.SLURM_CONF, configuration.replace(/^ +/gm, ''));

  const tool = (name, ...args) =>
    execFileSync(name, args, { env: { ...process.env, ...env }, encoding: 'utf8' }).trim();
  const daemons = [];
  const stop = () => Promise.all(daemons.map((daemon) => daemon.stop()));
  const until = (isUp) =>
    vi.waitUntil(isUp, { timeout: 90_000, interval: 200 }).catch(async (cause) => {
      await stop();
      throw new Error(daemons.map((daemon) => daemon.log()).join('\n'), { cause });
    });

  const paths = ['key-file=key', 'socket=socket', 'pid-file=pid', 'seed-file=seed'];
  const placing = paths.map((pair) => `--${pair.replace('=', `=${at('munge.')}`)}`);
  daemons.push(startDaemon(MUNGED, ['--foreground', '--force', ...placing]));
  await until(() => existsSync(at('munge.socket')));
  daemons.push(startDaemon(SLURMCTLD, ['-D'], env), startDaemon(SLURMD, ['-D', '-N', 'node'], env));
  await until(() => tool('sinfo', '-h', '-p', 'open', '-o', '%t') === 'idle');
  return {
    env,
    tool,
    /** The states of the jobs that are queued or running, or of those in the given states. */
    jobs: (...states) => tool('squeue', '-h', '-S', 'i', '-o', '%T', ...states).match(/\w+/g) ?? [],
    stop,
  };
}
