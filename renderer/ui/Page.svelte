<!-- @component A page's frame: a heading with actions that stays put, over a scrolling column. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    subtitle?: Snippet;
    actions?: Snippet;
    children: Snippet;
  }
  const { title, subtitle, actions, children }: Props = $props();

  /** Takes the keyboard and screen readers to a page as it opens. */
  function takeFocus(heading: HTMLElement): void {
    heading.focus();
  }
</script>

<svelte:head><title>{title} – GEMM Lab</title></svelte:head>

<header>
  <div class="titles">
    <h1 class="clipped" tabindex="-1" {@attach takeFocus}>{title}</h1>
    <div class="row muted">{@render subtitle?.()}</div>
  </div>
  <div class="row">{@render actions?.()}</div>
</header>
<div class="stack content">{@render children()}</div>

<style>
  header {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--space-2) var(--space-4);
    padding: var(--space-3) var(--space-4);
  }

  h1 {
    outline: none;
  }

  .titles {
    /* The actions move to a line of their own before they would cut the title short. */
    flex: 1 1 min-content;
    min-width: 24%;
  }

  .content {
    position: relative;
    flex: 1 1 0;
    grid-auto-rows: max-content;
    gap: var(--space-3);
    padding: 0 var(--space-4) var(--space-4);
    overflow-y: auto;
  }
</style>
