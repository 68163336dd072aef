<!-- @component A field for a GPU's name, which offers the names already in use. -->
<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements';
  import { liveQuery } from '../api/query.svelte.ts';

  interface Props extends Pick<HTMLInputAttributes, 'placeholder' | 'onchange'> {
    value: string;
  }
  let { value = $bindable(), ...attributes }: Props = $props();

  const id = $props.id();
  const labels = liveQuery('runLabels', () => ({}));
</script>

<input type="text" list={id} {...attributes} bind:value />
<datalist {id}>
  {#each labels.value?.gpus ?? [] as gpu (gpu)}<option value={gpu}></option>{/each}
</datalist>
