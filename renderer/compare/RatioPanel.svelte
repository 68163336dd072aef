<!-- @component One run against the baseline. -->
<script lang="ts">
  import type { Comparison, RunComparison } from '../../core/comparison.ts';
  import { formatRatio } from '../../core/format.ts';
  import Badge from '../ui/Badge.svelte';
  import DataTable from '../ui/DataTable.svelte';
  import Empty from '../ui/Empty.svelte';
  import Panel from '../ui/Panel.svelte';
  import { counted, distinctName } from '../ui/run-text.ts';
  import {
    BREAKAGE_COLUMNS,
    pairColumns,
    runsOf,
    sharedCaveats,
    verdictTags,
  } from './comparison-tables.ts';
  import Unpaired from './Unpaired.svelte';

  const { comparison, other }: { comparison: Comparison; other: RunComparison } = $props();

  const name = $derived(distinctName(other.run, runsOf(comparison)));
  const baselineName = $derived(distinctName(comparison.baseline, runsOf(comparison)));
  const caveats = $derived(sharedCaveats(other.pairs));
</script>

<Panel title="{name} against {baselineName}" flush>
  {#snippet aside()}
    {#each verdictTags(other) as tag (tag.text)}<Badge {...tag} />{/each}
  {/snippet}
  {#if other.broken.length > 0}
    <p class="summary">Ok in the baseline, but wrong or failed in this run, and so in no ratio:</p>
    <DataTable label="No longer ok in {name}" columns={BREAKAGE_COLUMNS} rows={other.broken} />
  {/if}
  {#if other.geometricMean === null}
    <Empty>
      These runs share no problem on which both are ok. Choose runs with the same sizes and
      precisions, or measure these sizes under Sweep.
    </Empty>
  {:else}
    <div class="summary">
      <p>
        <strong>{formatRatio(other.geometricMean)}</strong> the baseline’s speed, as the geometric
        mean of {counted(other.pairs.length, 'pair')}.
      </p>
      <p class="small muted">
        Times within {comparison.leastDifferencePercent} % count as the same.
        {#if caveats.length > 0}Caveats for every pair: {caveats.join(', ')}.{/if}
      </p>
    </div>
    <DataTable label="Ratios of {name}" columns={pairColumns(other.pairs)} rows={other.pairs} />
  {/if}
  <Unpaired runName={baselineName} results={other.onlyInBaseline} />
  <Unpaired runName={name} results={other.onlyInOther} />
</Panel>

<style>
  .summary {
    padding: 0 var(--space-3) var(--space-2);
  }

  strong {
    font-size: var(--text-title);
  }
</style>
