<script lang="ts">
  import type { Action } from '../api/action.svelte.ts';
  import Notice from './Notice.svelte';

  const { action }: { action: Action } = $props();
</script>

{#if action.error}<Notice tone="bad">{action.error}</Notice>{/if}
