<script lang="ts">
  import { liveRuns } from '../api/runs.svelte.ts';
  import { hrefOf } from '../shell/routes.ts';
  import { suggestions } from './suggestions.ts';

  const LATEST_CONSIDERED = 50;

  const latest = liveRuns(() => ({ sources: ['measured'], limit: LATEST_CONSIDERED }));
  const published = liveRuns(() => ({ sources: ['published'], limit: LATEST_CONSIDERED }));
  const runs = $derived([...(latest.value ?? []), ...(published.value ?? [])]);
</script>

{#each suggestions(runs) as { label, runIds } (label)}
  <a class="button" href={hrefOf({ page: 'compare', runIds })}>{label}</a>
{/each}
