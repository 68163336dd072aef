<script lang="ts">
  import type { Run } from '../../core/run.ts';
  import type { Action } from '../api/action.svelte.ts';
  import { lab, saveRuns } from '../api/client.svelte.ts';
  import { navigate } from '../shell/router.svelte.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import ConfirmDialog from '../ui/ConfirmDialog.svelte';
  import { counted } from '../ui/run-text.ts';

  const { selected, action }: { selected: Run[]; action: Action } = $props();

  const runIds = $derived(selected.map(({ id }) => id));
  const hasPublished = $derived(selected.some(({ source }) => source === 'published'));
  let asking = $state(false);

  async function deleteSelected(): Promise<void> {
    for (const runId of runIds) await lab.deleteRun({ runId });
  }

  function onAnswer(confirmed: boolean): void {
    asking = false;
    if (confirmed) void action.run(deleteSelected);
  }
</script>

<button
  disabled={runIds.length === 0 || hasPublished}
  title={hasPublished ? 'Published runs are built in, and cannot be deleted.' : undefined}
  onclick={() => (asking = true)}
>
  Delete
</button>
{#each ['csv', 'json'] as const as format (format)}
  <ActionButton disabled={runIds.length === 0} {action} work={() => saveRuns({ runIds, format })}>
    Export {format.toUpperCase()}
  </ActionButton>
{/each}
<button
  class="primary"
  disabled={runIds.length < 2}
  onclick={() => navigate({ page: 'compare', runIds })}
>
  Compare
</button>

{#if asking}
  <ConfirmDialog title="Delete {counted(runIds.length, 'run')}?" confirmLabel="Delete" {onAnswer}>
    <p>{selected.map(({ name }) => name).join(', ')}</p>
    <p class="muted">The results are deleted too. This cannot be undone.</p>
  </ConfirmDialog>
{/if}
