<script lang="ts">
  import type { SavedPreset } from '../../core/saved-preset.ts';
  import type { SweepRequest } from '../../core/sweep.ts';
  import { liveQuery } from '../api/query.svelte.ts';
  import Suggestions from '../compare/Suggestions.svelte';
  import { getWorkbench } from '../shell/workbench.svelte.ts';
  import { hrefOf } from '../shell/routes.ts';
  import Loaded from '../ui/Loaded.svelte';
  import Page from '../ui/Page.svelte';
  import DevicePanel from './DevicePanel.svelte';
  import PresetCards from './PresetCards.svelte';
  import QueuePanel from './QueuePanel.svelte';
  import SweepForm from './SweepForm.svelte';

  const { machine } = getWorkbench();
  // A change that another process makes to the database is announced as `runs`.
  const savedPresets = liveQuery(
    'savedPresets',
    () => ({}),
    ({ type }) => type === 'presets' || type === 'runs',
  );
  const saved = $derived(savedPresets.value ?? []);
  let builder = $state<{
    open(request: SweepRequest, preset: SavedPreset | null): Promise<void>;
  }>();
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
      <QueuePanel />
      <PresetCards
        {saved}
        onOpen={(request: SweepRequest, preset: SavedPreset | null) =>
          builder?.open(request, preset)}
      />
      <SweepForm machine={found} {saved} bind:this={builder} />
    {/snippet}
  </Loaded>
</Page>
