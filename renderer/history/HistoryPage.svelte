<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import type { RunSummary } from '../../core/run.ts';
  import { Action } from '../api/action.svelte.ts';
  import Suggestions from '../compare/Suggestions.svelte';
  import { hrefOf } from '../shell/routes.ts';
  import { getWorkbench } from '../shell/workbench.svelte.ts';
  import ActionError from '../ui/ActionError.svelte';
  import DataTable from '../ui/DataTable.svelte';
  import Empty from '../ui/Empty.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import Page from '../ui/Page.svelte';
  import Panel from '../ui/Panel.svelte';
  import { OWN_COLUMNS, PUBLISHED_COLUMNS } from './history-columns.ts';
  import SelectionActions from './SelectionActions.svelte';

  const { runs } = getWorkbench();
  const action = new Action();

  /** In the order of ticking, since the first is the baseline of a comparison. */
  const tickedIds = new SvelteSet<string>();
  const selected = $derived(
    [...tickedIds].flatMap((id) => runs.value?.find((run) => run.id === id) ?? []),
  );

  function toggle(id: string): void {
    if (!tickedIds.delete(id)) tickedIds.add(id);
  }

  // Runs may have been made or deleted on the command line meanwhile.
  runs.refresh();
</script>

{#snippet lead({ id, name }: RunSummary)}
  <input
    type="checkbox"
    aria-label="Select {name}"
    checked={tickedIds.has(id)}
    onchange={() => toggle(id)}
  />
{/snippet}

<Page title="History">
  {#snippet subtitle()}
    {#if selected.length > 1}
      {selected.length} runs are ticked. The first one ticked is the baseline.
    {:else}
      Tick two or more runs to compare them.
    {/if}
  {/snippet}
  {#snippet actions()}<SelectionActions {selected} {action} />{/snippet}
  <ActionError {action} />
  <Loaded query={runs}>
    {#snippet children(all: RunSummary[])}
      {const own = $derived(all.filter(({ source }) => source !== 'published'))}
      {const published = $derived(all.filter(({ source }) => source === 'published'))}
      <Panel title="Your runs" flush>
        {#if own.length > 0}
          <DataTable label="Your runs" columns={OWN_COLUMNS} rows={own} {lead} />
        {:else}
          <Empty>
            Nothing is saved yet. <a href={hrefOf({ page: 'sweep' })}>Run a sweep</a>, or compare
            the published runs below.
          </Empty>
        {/if}
      </Panel>
      <Panel title="Published runs" flush>
        {#snippet aside()}<Suggestions />{/snippet}
        <DataTable label="Published runs" columns={PUBLISHED_COLUMNS} rows={published} {lead} />
      </Panel>
    {/snippet}
  </Loaded>
</Page>
