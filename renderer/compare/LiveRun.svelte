<!-- @component The progress of a compared run, while this service measures it. -->
<script lang="ts">
  import { getWorkbench } from '../shell/workbench.svelte.ts';
  import CancelButton from '../sweep/CancelButton.svelte';
  import { activityText } from '../sweep/progress-text.ts';

  const { runId }: { runId: string } = $props();

  const { activeRuns } = getWorkbench();
  const active = $derived(activeRuns.value?.find((progress) => progress.runId === runId));
</script>

{#if active}
  {const { name, finishedResults, plannedResults } = $derived(active)}
  <div class="row">
    <progress value={finishedResults} max={plannedResults} aria-label="Progress of {name}"
    ></progress>
    <span class="small muted">
      {finishedResults} of {plannedResults} results · {activityText(active)}
    </span>
    <CancelButton {runId} />
  </div>
{/if}

<style>
  progress {
    width: 200px;
  }
</style>
