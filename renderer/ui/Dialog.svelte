<!-- @component A modal dialog, open for as long as it is on the page. Escape closes it. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    /** Gets what was passed to `close`, or an empty text. */
    onClose: (answer: string) => void;
    children: Snippet;
    buttons: Snippet<[close: (answer?: string) => void]>;
  }
  const { title, onClose, children, buttons }: Props = $props();

  let dialog: HTMLDialogElement;
  $effect(() => dialog.showModal());

  /** Unlike taking the dialog off the page, this gives the focus back to where it was. */
  export function close(answer = ''): void {
    dialog.close(answer);
  }
</script>

<dialog bind:this={dialog} aria-label={title} onclose={() => onClose(dialog.returnValue)}>
  <div class="stack">
    <h2>{title}</h2>
    {@render children()}
    <div class="row">{@render buttons(close)}</div>
  </div>
</dialog>

<style>
  dialog {
    width: 440px;
    padding: var(--space-4);
    border: var(--rule);
    border-radius: var(--radius);
    background: var(--surface);
    color: var(--text);
    overflow-wrap: anywhere;
  }

  dialog::backdrop {
    background: rgb(0 0 0 / 45%);
  }

  .stack {
    gap: var(--space-3);
  }

  h2 {
    font-size: var(--text-large);
  }

  .row {
    justify-content: flex-end;
  }
</style>
