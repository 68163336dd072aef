<!-- @component The views of one run, from top to bottom. Each shows only if it has data. -->
<script lang="ts">
  import type { RunReport } from '../../core/run.ts';
  import { throughputPlots } from '../../core/charts/plot.ts';
  import ThroughputPanel from '../charts/ThroughputPanel.svelte';
  import Facts from '../ui/Facts.svelte';
  import Notice from '../ui/Notice.svelte';
  import Panel from '../ui/Panel.svelte';
  import Provenance from '../ui/Provenance.svelte';
  import LinkedRuns from './LinkedRuns.svelte';
  import ResultsPanel from './ResultsPanel.svelte';
  import { runFacts } from './run-facts.ts';
  import RunProgress from './RunProgress.svelte';

  const { report }: { report: RunReport } = $props();

  const { run, results } = $derived(report);
  const plots = $derived(throughputPlots([{ name: null, results }]));
</script>

<RunProgress {report} />
<LinkedRuns {run} />
{#if run.credit ?? run.notes}<Notice tone="info"><Provenance {run} /></Notice>{/if}
{#each plots as plot (plot.unit)}<ThroughputPanel {plot} />{/each}
<ResultsPanel {report} />
<Panel title="Environment and method"><Facts facts={runFacts(run)} inline /></Panel>
