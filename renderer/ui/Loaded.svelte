<!-- @component Shows a query's value, or that it is on its way, or why it failed and what to do. -->
<script lang="ts" generics="T">
  import type { Snippet } from 'svelte';
  import type { Query } from '../api/query.svelte.ts';
  import Notice from './Notice.svelte';

  interface Props {
    query: Query<T>;
    advice?: Snippet;
    children: Snippet<[T]>;
  }
  const { query, advice, children }: Props = $props();
</script>

{#if query.error}
  <Notice tone="bad">
    <div class="row">
      <span>{query.error} {@render advice?.()}</span>
      <button onclick={() => query.refresh()}>Try again</button>
    </div>
  </Notice>
{/if}
{#if query.value !== null}
  {@render children(query.value)}
{:else if !query.error}
  <p class="muted" role="status">Loading…</p>
{/if}
