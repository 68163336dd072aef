<!-- @component One preset: the card runs it, and the buttons at its foot do the rest. -->
<script lang="ts">
  interface Props {
    name: string;
    title: string;
    question: string;
    /** Why it cannot answer its question, here or at all. */
    caveat?: string | null;
    disabled: boolean;
    onRun: () => void;
    onOpen: (() => void) | undefined;
    /** Only the user's own can be deleted. */
    onDelete?: () => void;
  }
  const { name, title, question, caveat, disabled, onRun, onOpen, onDelete }: Props = $props();
</script>

<li>
  <button class="run" {disabled} onclick={onRun}>
    <span class="title">
      <strong class="clipped">{title}</strong> <span class="go small">Run ›</span>
    </span>
    <span class="muted">{question}</span>
    {#if caveat}<em class="small">{caveat}</em>{/if}
  </button>
  <div class="foot small">
    <span class="muted clipped">{onDelete ? 'Your preset' : name}</span>
    {#if onDelete}
      <button class="quiet" onclick={onDelete}>
        Delete <span class="screen-reader-only">{name}</span>
      </button>
    {/if}
    {#if onOpen}<button class="quiet" onclick={onOpen} title="Open it in the builder">
        Adjust <span class="screen-reader-only">{name}</span>
      </button>{/if}
  </div>
</li>

<style>
  li {
    display: grid;
    grid-template: 1fr auto / minmax(0, 1fr);
    border: var(--rule);
    border-radius: var(--radius);
    background: var(--surface);
    overflow-wrap: anywhere;
  }

  li:has(.run:hover:enabled) {
    border-color: var(--accent);
  }

  .run,
  .run:hover:enabled {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 2px;
    padding: var(--space-2) var(--space-3) 0;
    border: 0;
    background: none;
    text-align: left;
  }

  .title,
  .foot {
    display: flex;
    align-items: baseline;
    white-space: nowrap;
  }

  .clipped {
    flex: 1;
  }

  .go {
    color: var(--accent);
    font-weight: 600;
  }

  .foot {
    position: relative;
    min-height: 28px;
    padding: 0 6px var(--space-1) var(--space-3);
  }
</style>
