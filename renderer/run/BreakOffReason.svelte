<!-- @component Why an interrupted run broke off, such as a full disk, if this service saw it. -->
<script lang="ts">
  import { liveQuery } from '../api/query.svelte.ts';
  import Notice from '../ui/Notice.svelte';

  const { runId }: { runId: string } = $props();

  const ending = liveQuery(
    'awaitRun',
    () => ({ runId }),
    (event) => event.type === 'broke-off' && event.runId === runId,
  );
</script>

{#if ending.error}<Notice tone="bad">{ending.error}</Notice>{/if}
