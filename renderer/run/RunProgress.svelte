<!-- @component How far an unfinished run has got. -->
<script lang="ts">
  import type { RunReport } from '../../core/run.ts';
  import { Action } from '../api/action.svelte.ts';
  import { lab } from '../api/client.svelte.ts';
  import { getWorkbench } from '../shell/workbench.svelte.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import ActionError from '../ui/ActionError.svelte';
  import Notice from '../ui/Notice.svelte';
  import Panel from '../ui/Panel.svelte';
  import BreakOffReason from './BreakOffReason.svelte';

  const { report }: { report: RunReport } = $props();

  const { activeRuns } = getWorkbench();
  const { run, results } = $derived(report);
  const active = $derived(activeRuns.value?.find(({ runId }) => runId === run.id));
  const finished = $derived(active?.finishedResults ?? results.length);
  const tally = $derived(`${finished} of ${run.plannedResults} results`);
  const cancel = new Action();
</script>

{#if active}
  <Panel title="{active.phase === 'waiting' ? 'Waiting' : 'Measuring'}: {tally}">
    {#snippet aside()}
      <span class="muted">{active.current}</span>
      <ActionButton action={cancel} work={() => lab.cancelRun({ runId: run.id })}>
        Cancel
      </ActionButton>
    {/snippet}
    <progress value={finished} max={active.plannedResults} aria-label="Progress"></progress>
    <ActionError action={cancel} />
  </Panel>
{:else if run.state === 'running'}
  <Notice tone="info">This run is being measured: {tally} are saved so far.</Notice>
{:else if run.state !== 'done'}
  {#if run.state === 'interrupted'}<BreakOffReason runId={run.id} />{/if}
  <Notice tone="warn">
    This run was {run.state} after {tally}, which are saved.
    {#if run.source === 'measured'}Resume measures the rest.{/if}
  </Notice>
{/if}
