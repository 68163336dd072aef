<script lang="ts">
  import { liveRuns } from '../api/runs.svelte.ts';
  import { OWN_SOURCES } from '../history/filters.ts';
  import { formatDate } from '../../core/display/run-text.ts';
  import { hrefOf } from './routes.ts';
  import { getWorkbench } from './workbench.svelte.ts';

  const { openRunId }: { openRunId: string | null } = $props();

  const SHOWN = 8;
  const { activeRuns } = getWorkbench();
  const runs = liveRuns(() => ({ sources: OWN_SOURCES, limit: SHOWN }));
  const recent = $derived(runs.value);
</script>

<nav aria-label="Recent runs">
  {#if recent?.length}<div class="caption">Recent runs</div>{/if}
  {#each recent ?? [] as run (run.id)}
    {const active = $derived(activeRuns.value?.find(({ runId }) => runId === run.id))}
    <a
      href={hrefOf({ page: 'run', runId: run.id })}
      aria-current={run.id === openRunId ? 'page' : undefined}
      title={run.name}
    >
      <div class="clipped">{run.name}</div>
      {#if active}
        <progress value={active.finishedResults} max={active.plannedResults} aria-hidden="true"
        ></progress>
      {:else}
        <div class="small muted clipped">{formatDate(run.createdAt)}</div>
      {/if}
    </a>
  {/each}
</nav>

<style>
  nav {
    overflow-y: auto;
  }

  .caption {
    padding: 0 var(--space-2) var(--space-1);
  }
</style>
