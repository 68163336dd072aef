<script lang="ts">
  import type { Run } from '../../core/run.ts';
  import Badge from './Badge.svelte';
  import { runTags } from './run-text.ts';

  const { run }: { run: Run } = $props();
</script>

{#each runTags(run) as tag (tag.text)}<Badge {...tag} />{/each}
