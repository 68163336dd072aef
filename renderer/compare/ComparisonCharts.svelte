<script lang="ts">
  import { overlayLayers } from '../../core/charts/comparison.ts';
  import { throughputPlots } from '../../core/charts/plot.ts';
  import type { Comparison } from '../../core/comparison.ts';
  import ThroughputPanel from '../charts/ThroughputPanel.svelte';

  const { comparison }: { comparison: Comparison } = $props();
</script>

{#each throughputPlots(overlayLayers(comparison)) as plot (plot.unit)}
  <ThroughputPanel {plot} />
{/each}
