<!-- @component Any `Figure`: its chart, legend and caption, and a picker if it has variants. -->
<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import type { Figure } from '../../core/charts/figure.ts';
  import { PALETTE } from '../../core/charts/palette.ts';
  import SaveChart from '../export/SaveChart.svelte';
  import Panel from '../ui/Panel.svelte';
  import Chart from './Chart.svelte';
  import Legend from './Legend.svelte';

  const { figure }: { figure: Figure } = $props();

  const hidden = new SvelteSet<string>();
  let chosen = $state<string | null>(null);
  const { title, caption, variants } = $derived(figure);
  const variant = $derived(variants.find(({ name }) => name === chosen) ?? variants.at(-1));
</script>

{#if variant}
  {const option = $derived(variant.option({ palette: PALETTE, hidden }))}
  <Panel {title}>
    {#snippet aside()}
      {#if variants.length > 1}
        <select
          class="small"
          aria-label="{title} at size"
          bind:value={() => variant.name, (name) => (chosen = name)}
        >
          {#each variants as { name } (name)}<option>{name}</option>{/each}
        </select>
      {:else}
        <span class="small muted">{variant.name}</span>
      {/if}
      <SaveChart
        title="{title}: {variant.name}"
        {caption}
        {option}
        legend={variant.legend}
        heightPx={variant.heightPx}
        {hidden}
      />
    {/snippet}
    <p class="small muted">{caption}</p>
    <div>
      <Chart
        {option}
        label="{title}: {variant.name}. The table below has the figures."
        height="{variant.heightPx}px"
      />
      {#if variant.legend.length > 0}<Legend series={variant.legend} {hidden} />{/if}
    </div>
  </Panel>
{/if}
