<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import { historyOption, historySeries } from '../../core/charts/problem-history.ts';
  import type { ProblemHistory } from '../../core/problem-history.ts';
  import Chart from '../charts/Chart.svelte';
  import Legend from '../charts/Legend.svelte';
  import { PALETTE } from '../charts/palette.ts';
  import Panel from '../ui/Panel.svelte';

  const { history }: { history: ProblemHistory } = $props();

  const hidden = new SvelteSet<string>();
  const series = $derived(historySeries(history));
</script>

{#if series.length > 0}
  <Panel title="Time of one call">
    <div>
      <Chart
        option={historyOption(history, { palette: PALETTE, hidden })}
        label="Time in each run, with changes marked. The table below has the figures."
      />
      <Legend {series} {hidden} />
    </div>
  </Panel>
{/if}
