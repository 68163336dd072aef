<script lang="ts">
  import { Action } from '../api/action.svelte.ts';
  import { saveRuns } from '../api/client.svelte.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import ActionError from '../ui/ActionError.svelte';
  import Page from '../ui/Page.svelte';
  import Panel from '../ui/Panel.svelte';
  import ComparisonViews from './ComparisonViews.svelte';
  import RunPicker from './RunPicker.svelte';
  import Suggestions from './Suggestions.svelte';

  const { runIds }: { runIds: string[] } = $props();

  const action = new Action();
</script>

<Page title="Compare">
  {#snippet subtitle()}Runs are compared on the problems that they share.{/snippet}
  {#snippet actions()}
    <ActionButton
      disabled={runIds.length === 0}
      {action}
      work={() => saveRuns({ runIds, format: 'csv' })}
    >
      Export CSV
    </ActionButton>
  {/snippet}
  <ActionError {action} />
  <RunPicker {runIds} />
  {#if runIds.length >= 2}
    <ComparisonViews {runIds} />
  {:else}
    <Panel title="Add {runIds.length === 0 ? 'two runs' : 'another run'} above, or start from here">
      <div class="row"><Suggestions /></div>
    </Panel>
  {/if}
</Page>
