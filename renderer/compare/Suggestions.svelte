<script lang="ts">
  import { hrefOf } from '../shell/routes.ts';
  import { getWorkbench } from '../shell/workbench.svelte.ts';
  import { suggestions } from './suggestions.ts';

  const { runs } = getWorkbench();
</script>

{#each suggestions(runs.value ?? []) as { label, runIds } (label)}
  <a class="button" href={hrefOf({ page: 'compare', runIds })}>{label}</a>
{/each}
