<script lang="ts">
  import type { Run } from '../../core/run.ts';
  import type { Action } from '../api/action.svelte.ts';
  import { lab, saveRuns } from '../api/client.svelte.ts';
  import { hrefOf } from '../shell/routes.ts';

  const { run, action }: { run: Run; action: Action } = $props();

  const canResume = $derived(
    run.source === 'measured' && (run.state === 'cancelled' || run.state === 'interrupted'),
  );
</script>

{#if canResume}
  <button class="primary" onclick={() => action.run(() => lab.resumeRun({ runId: run.id }))}>
    Resume
  </button>
{/if}
<a class="button" href={hrefOf({ page: 'compare', runIds: [run.id] })}>Compare with…</a>
<button onclick={() => action.run(() => saveRuns({ runIds: [run.id], format: 'csv' }))}>
  Export CSV
</button>
