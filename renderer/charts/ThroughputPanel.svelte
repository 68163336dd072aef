<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import Panel from '../ui/Panel.svelte';
  import Chart from './Chart.svelte';
  import Legend from './Legend.svelte';
  import { needsLogScale, type Plot } from '../../core/charts/plot.ts';
  import { throughputOption } from '../../core/charts/throughput.ts';
  import { PALETTE } from './palette.ts';

  const { plot }: { plot: Plot } = $props();

  const hidden = new SvelteSet<string>();
  let chosenLogScale = $state<boolean | null>(null);
  const logScale = $derived(chosenLogScale ?? needsLogScale(plot));
</script>

<Panel title={plot.unit === 'GB/s' ? 'Bandwidth' : 'Throughput'}>
  {#snippet aside()}
    <label class="choice small muted">
      <input type="checkbox" bind:checked={() => logScale, (on) => (chosenLogScale = on)} />
      Log scale
    </label>
  {/snippet}
  <div>
    <Chart
      option={throughputOption(plot, { palette: PALETTE, logScale, hidden })}
      label="{plot.unit} against size. The table below has the figures."
    />
    <Legend series={plot.series} {hidden} />
  </div>
</Panel>
