<script lang="ts">
  import type { Machine } from '../../core/machine.ts';
  import Badge from '../ui/Badge.svelte';
  import Facts from '../ui/Facts.svelte';
  import Panel from '../ui/Panel.svelte';
  import { deviceFacts } from '../../core/display/device-facts.ts';
  import MissingLibraries from './MissingLibraries.svelte';

  const { machine }: { machine: Machine } = $props();

  const hasGpu = $derived(machine.devices.some(({ kind }) => kind === 'cuda'));
</script>

<Panel title={machine.selected.name}>
  {#snippet aside()}
    {#if !hasGpu}<span class="muted">No GPU was found, so sweeps run on the CPU.</span>{/if}
    <Badge text={machine.selected.id} tone="neutral" />
  {/snippet}
  <Facts facts={deviceFacts(machine.environment)} inline />
  <MissingLibraries libraries={machine.libraries} {hasGpu} />
</Panel>
