<!-- @component The views of a comparison of two or more runs, from top to bottom. -->
<script lang="ts">
  import type { Comparison } from '../../core/comparison.ts';
  import { liveQuery } from '../api/query.svelte.ts';
  import { throughputPlots } from '../../core/charts/plot.ts';
  import ThroughputPanel from '../charts/ThroughputPanel.svelte';
  import DataTable from '../ui/DataTable.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Panel from '../ui/Panel.svelte';
  import { differenceColumns, overlay } from './comparison-tables.ts';
  import RatioPanel from './RatioPanel.svelte';

  const { runIds }: { runIds: string[] } = $props();

  const query = liveQuery(
    'compareRuns',
    () => ({ runIds }),
    (event) => event.type === 'runs' || (event.type === 'run' && runIds.includes(event.runId)),
  );
</script>

<Loaded {query}>
  {#snippet advice()}Change the runs above.{/snippet}
  {#snippet children(comparison: Comparison)}
    {#each throughputPlots(overlay(comparison)) as plot (plot.unit)}
      <ThroughputPanel {plot} />
    {/each}
    {#each comparison.others as other, index (index)}<RatioPanel {comparison} {other} />{/each}
    {#if comparison.differences.length > 0}
      <Panel title="What differed" flush>
        <DataTable
          label="What differed"
          columns={differenceColumns(comparison)}
          rows={comparison.differences}
        />
      </Panel>
    {/if}
  {/snippet}
</Loaded>
