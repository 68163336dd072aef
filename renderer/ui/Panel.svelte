<!-- @component A titled region of a page. `flush` lets a table reach its edges. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    flush?: boolean;
    aside?: Snippet;
    children: Snippet;
  }
  const { title, flush = false, aside, children }: Props = $props();
  const id = $props.id();
</script>

<section aria-labelledby={id}>
  <header class="row">
    <h2 {id}>{title}</h2>
    {@render aside?.()}
  </header>
  <div class={{ 'stack padded': !flush }}>{@render children()}</div>
</section>

<style>
  section {
    border: var(--rule);
    border-radius: var(--radius);
    background: var(--surface);
    overflow-wrap: anywhere;
  }

  header {
    min-height: 36px;
    padding: var(--space-1) var(--space-3);
  }

  h2 {
    margin-right: auto;
  }

  .padded {
    padding: 0 var(--space-3) var(--space-3);
  }
</style>
