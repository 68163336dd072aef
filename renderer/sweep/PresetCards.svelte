<script lang="ts">
  import type { PresetInfo } from '../../core/api.ts';
  import { Action } from '../api/action.svelte.ts';
  import { liveQuery } from '../api/query.svelte.ts';
  import { getWorkbench } from '../shell/workbench.svelte.ts';
  import ActionError from '../ui/ActionError.svelte';
  import Loaded from '../ui/Loaded.svelte';

  const workbench = getWorkbench();
  const presets = liveQuery('presets', () => ({}));
  const start = new Action();
</script>

<section class="stack" aria-label="Presets">
  <Loaded query={presets}>
    {#snippet children(list: PresetInfo[])}
      <div class="cards">
        {#each list as { name, title, question } (name)}
          <button
            disabled={start.busy}
            onclick={() => start.run(() => workbench.startSweep({ preset: name }))}
          >
            <span class="title"><strong>{title}</strong> <span class="go small">Run ›</span></span>
            <span class="muted">{question}</span>
          </button>
        {/each}
      </div>
    {/snippet}
  </Loaded>
  <ActionError action={start} />
</section>

<style>
  .cards {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(max(190px, 22%), 1fr));
    gap: var(--space-2);
  }

  button {
    display: grid;
    align-content: start;
    gap: var(--space-1);
    padding: 10px var(--space-3);
    border-color: var(--border);
    text-align: left;
  }

  button:hover:enabled {
    border-color: var(--accent);
    background: var(--surface);
  }

  .title {
    display: flex;
    align-items: baseline;
    justify-content: space-between;
  }

  .go {
    color: var(--accent);
    font-weight: 600;
  }
</style>
