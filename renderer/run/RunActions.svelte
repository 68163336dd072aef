<script lang="ts">
  import type { Run } from '../../core/run.ts';
  import type { Action } from '../api/action.svelte.ts';
  import { lab, saveRuns } from '../api/client.svelte.ts';
  import { hrefOf } from '../shell/routes.ts';
  import ActionButton from '../ui/ActionButton.svelte';

  const { run, action }: { run: Run; action: Action } = $props();

  const canResume = $derived(
    run.source === 'measured' && (run.state === 'cancelled' || run.state === 'interrupted'),
  );
</script>

{#if canResume}
  <ActionButton class="primary" {action} work={() => lab.resumeRun({ runId: run.id })}>
    Resume
  </ActionButton>
{/if}
<a class="button" href={hrefOf({ page: 'compare', runIds: [run.id] })}>Compare with…</a>
<ActionButton {action} work={() => saveRuns({ runIds: [run.id], format: 'csv' })}>
  Export CSV
</ActionButton>
