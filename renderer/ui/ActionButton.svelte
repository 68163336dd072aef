<!-- @component A button that sets work off through an action, and is disabled while that is busy. -->
<script lang="ts">
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import type { Action } from '../api/action.svelte.ts';

  interface Props extends HTMLButtonAttributes {
    action: Action;
    work: () => Promise<unknown>;
  }
  const { action, work, disabled, children, ...attributes }: Props = $props();
</script>

<button {...attributes} disabled={action.busy || disabled} onclick={() => action.run(work)}>
  {@render children?.()}
</button>
