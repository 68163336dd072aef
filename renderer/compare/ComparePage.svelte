<script lang="ts">
  import { Action } from '../api/action.svelte.ts';
  import { saveRuns } from '../api/client.svelte.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import ActionError from '../ui/ActionError.svelte';
  import Page from '../ui/Page.svelte';
  import Panel from '../ui/Panel.svelte';
  import type { CompareRoute } from './addresses.ts';
  import ComparisonViews from './ComparisonViews.svelte';
  import LoneRun from './LoneRun.svelte';
  import RunHere from './RunHere.svelte';
  import RunPicker from './RunPicker.svelte';
  import Suggestions from './Suggestions.svelte';

  const { route }: { route: CompareRoute } = $props();

  const { runIds, kernelPairs = [] } = $derived(route);
  const [baselineId] = $derived(runIds);
  const action = new Action();
</script>

<Page title="Compare">
  {#snippet subtitle()}Runs are compared on the problems that they share.{/snippet}
  {#snippet actions()}
    {#if baselineId !== undefined}<RunHere runId={baselineId} {runIds} {action} />{/if}
    <ActionButton
      disabled={runIds.length === 0}
      {action}
      work={() => saveRuns({ runIds, format: 'csv' })}
    >
      Export CSV
    </ActionButton>
  {/snippet}
  <ActionError {action} />
  <RunPicker {route} />
  {#if runIds.length >= (kernelPairs.length > 0 ? 1 : 2)}
    <ComparisonViews {route} />
  {:else}
    <Panel title="Add {runIds.length === 0 ? 'two runs' : 'another run'} above, or start from here">
      <div class="row"><Suggestions /></div>
    </Panel>
    {#if baselineId !== undefined}<LoneRun runId={baselineId} />{/if}
  {/if}
</Page>
