<!-- @component A modal question, open for as long as it is on the page. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    confirmLabel: string;
    onAnswer: (confirmed: boolean) => void;
    children: Snippet;
  }
  const { title, confirmLabel, onAnswer, children }: Props = $props();

  let dialog: HTMLDialogElement;
  $effect(() => dialog.showModal());
</script>

<dialog
  bind:this={dialog}
  aria-label={title}
  onclose={() => onAnswer(dialog.returnValue === 'yes')}
>
  <div class="stack">
    <h2>{title}</h2>
    {@render children()}
    <div class="row">
      <button onclick={() => dialog.close()}>Cancel</button>
      <button class="primary" onclick={() => dialog.close('yes')}>{confirmLabel}</button>
    </div>
  </div>
</dialog>

<style>
  dialog {
    width: 420px;
    padding: var(--space-4);
    border: var(--rule);
    border-radius: var(--radius);
    background: var(--surface);
    color: inherit;
    overflow-wrap: anywhere;
  }

  dialog::backdrop {
    background: rgb(0 0 0 / 45%);
  }

  .row {
    justify-content: flex-end;
  }
</style>
