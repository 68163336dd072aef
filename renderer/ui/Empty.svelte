<!-- @component Stands where there is nothing to show, and says what to do next. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { children }: { children: Snippet } = $props();
</script>

<p class="muted">{@render children()}</p>

<style>
  p {
    padding: var(--space-4) var(--space-4) calc(2 * var(--space-4));
    text-align: center;
  }
</style>
