<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Tone } from '../../core/display/tone.ts';

  const { tone, children }: { tone: Tone; children: Snippet } = $props();
</script>

<div data-tone={tone} role={tone === 'bad' ? 'alert' : 'note'}>{@render children()}</div>

<style>
  div {
    padding: var(--space-2) var(--space-3);
    border-left: 3px solid var(--tone);
    border-radius: 3px;
    background: var(--tone-soft);
    overflow-wrap: anywhere;
  }
</style>
