<script lang="ts">
  import { problemLabel } from '../../core/format.ts';
  import type { RatedResult, RunReport } from '../../core/run.ts';
  import Badge from '../ui/Badge.svelte';
  import DataTable from '../ui/DataTable.svelte';
  import Empty from '../ui/Empty.svelte';
  import Panel from '../ui/Panel.svelte';
  import { countTags, resultColumns, resultKey } from './result-columns.ts';
  import ResultDetails from './ResultDetails.svelte';

  const { report }: { report: RunReport } = $props();

  const { run, results } = $derived(report);
  const byStatus = $derived(Object.groupBy(results, ({ status }) => status));
  const name = ({ kernel, problem }: RatedResult): string => `${kernel}, ${problemLabel(problem)}`;
</script>

{#snippet view(result: RatedResult)}<ResultDetails {result} />{/snippet}

<Panel title="Results" flush>
  {#snippet aside()}
    {#each countTags((status) => byStatus[status]?.length ?? 0) as tag (tag.text)}
      <Badge {...tag} />
    {/each}
  {/snippet}
  {#if results.length > 0}
    <DataTable
      label="Results"
      columns={resultColumns(results)}
      rows={results}
      details={{ view, name, key: resultKey }}
    />
  {:else if run.state === 'running'}
    <Empty>Results appear here as they are measured.</Empty>
  {:else}
    <Empty>This run stopped before its first result.</Empty>
  {/if}
</Panel>
