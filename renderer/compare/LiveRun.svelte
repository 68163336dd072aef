<!-- @component The progress of a compared run, while this service measures it. -->
<script lang="ts">
  import { Action } from '../api/action.svelte.ts';
  import { lab } from '../api/client.svelte.ts';
  import { getWorkbench } from '../shell/workbench.svelte.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import ActionError from '../ui/ActionError.svelte';

  const { runId }: { runId: string } = $props();

  const { activeRuns } = getWorkbench();
  const active = $derived(activeRuns.value?.find((progress) => progress.runId === runId));
  const action = new Action();
</script>

{#if active}
  {const { name, finishedResults, plannedResults, current } = $derived(active)}
  <div class="row">
    <progress value={finishedResults} max={plannedResults} aria-label="Progress of {name}"
    ></progress>
    <span class="small muted">{finishedResults} of {plannedResults} results · {current}</span>
    <ActionButton class="quiet small" {action} work={() => lab.cancelRun({ runId })}>
      Cancel
    </ActionButton>
  </div>
  <ActionError {action} />
{/if}

<style>
  progress {
    width: 200px;
  }
</style>
