import { formatBytes } from '../../core/format.ts';
import type { Environment } from '../../core/machine.ts';
import { ifKnown, knownFacts, withUnit, type Fact } from '../ui/facts.ts';

/** What is known of a device, with its driver and libraries. */
export function deviceFacts({ device, driver, libraries }: Environment): Fact[] {
  const isCpu = device.kind === 'cpu';
  return knownFacts({
    'Compute capability': ifKnown(device.computeCapability, (tenths) => (tenths / 10).toFixed(1)),
    [isCpu ? 'Hardware threads' : 'SMs']: device.processors,
    'Top clock': withUnit(device.maxClockMhz, 'MHz'),
    Memory: ifKnown(device.memoryBytes, formatBytes),
    Bandwidth: withUnit(device.bandwidthGbs, 'GB/s'),
    [isCpu ? 'Last-level cache' : 'L2']: ifKnown(device.cacheBytes, formatBytes),
    Driver: driver,
    ...libraries,
  });
}
