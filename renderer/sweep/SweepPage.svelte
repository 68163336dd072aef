<script lang="ts">
  import Suggestions from '../compare/Suggestions.svelte';
  import { getWorkbench } from '../shell/workbench.svelte.ts';
  import { hrefOf } from '../shell/routes.ts';
  import Loaded from '../ui/Loaded.svelte';
  import Page from '../ui/Page.svelte';
  import DevicePanel from './DevicePanel.svelte';
  import PresetCards from './PresetCards.svelte';
  import SweepForm from './SweepForm.svelte';

  const { machine } = getWorkbench();
</script>

<Page title="Sweep">
  {#snippet subtitle()}Every result is checked against FP64 before it is timed.{/snippet}
  {#snippet actions()}<Suggestions />{/snippet}
  <Loaded query={machine}>
    {#snippet advice()}
      Nothing can be measured until this is mended: <code>gemmlab doctor</code> says more.
      <a href={hrefOf({ page: 'history' })}>Saved and published runs</a> still open.
    {/snippet}
    {#snippet children(found)}
      <DevicePanel machine={found} />
      <PresetCards />
      <SweepForm machine={found} />
    {/snippet}
  </Loaded>
</Page>
