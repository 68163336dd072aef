<script lang="ts">
  import { hrefOf } from '../shell/routes.ts';
  import Empty from '../ui/Empty.svelte';
  import Page from '../ui/Page.svelte';
  import AdviceForm from './AdviceForm.svelte';
  import AdviceRun from './AdviceRun.svelte';

  const { runId }: { runId?: string | undefined } = $props();
</script>

<Page title="Advice">
  {#snippet subtitle()}Would padding or another layout make this shape faster?{/snippet}
  <AdviceForm />
  {#if runId}
    {#key runId}<AdviceRun {runId} />{/key}
  {:else}
    <Empty>
      The library is timed on your shape, on its padded neighbours and in the other layouts, and the
      measurements are saved as a run. <a href={hrefOf({ page: 'layouts' })}>Layouts</a> shows what transposes
      and leading dimensions mean.
    </Empty>
  {/if}
</Page>
