import type { Command } from 'commander';
import {
  DEVICE_FLAG,
  JSON_FLAG,
  databaseFile,
  examples,
  withLab,
  type JsonOption,
} from '../options.ts';
import { printBlocks, printJson } from '../terminal.ts';
import { machineBlocks } from '../views/machine.ts';

export function addDoctor(program: Command): void {
  program
    .command('doctor')
    .description('the devices and libraries found, what is missing, and what mends it')
    .option(...DEVICE_FLAG)
    .option(...JSON_FLAG)
    .addHelpText('after', examples('doctor', 'doctor --device cuda:1 --json'))
    .action(({ device, json }: JsonOption & { device?: string }, command: Command) =>
      withLab(command, async ({ api }) => {
        const machine = await api.machine({ device });
        if (json) printJson(machine);
        else printBlocks(machineBlocks(machine, databaseFile(command)));
      }),
    );
}
