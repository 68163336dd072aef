<!-- @component A labelled control. The hint is read out as part of the label. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { label, hint, children }: { label: string; hint?: string; children: Snippet } = $props();
</script>

<label>
  <span class="caption">{label}</span>
  {@render children()}
  {#if hint}<span class="small muted">{hint}</span>{/if}
</label>

<style>
  label {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 2px;
  }
</style>
