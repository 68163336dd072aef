<!-- @component A modal question, open for as long as it is on the page. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Dialog from './Dialog.svelte';

  interface Props {
    title: string;
    confirmLabel: string;
    onAnswer: (confirmed: boolean) => void;
    children: Snippet;
  }
  const { title, confirmLabel, onAnswer, children }: Props = $props();
</script>

<Dialog {title} onClose={(answer: string) => onAnswer(answer === 'yes')}>
  {@render children()}
  {#snippet buttons(close: (answer?: string) => void)}
    <button onclick={() => close()}>Cancel</button>
    <button class="primary" onclick={() => close('yes')}>{confirmLabel}</button>
  {/snippet}
</Dialog>
