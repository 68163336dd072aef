<script lang="ts">
  import { whyUnanswerable, type PresetInfo } from '../../core/planning/presets.ts';
  import type { SweepRequest } from '../../core/planning/request.ts';
  import { whyDamaged, type SavedPreset } from '../../core/planning/saved-preset.ts';
  import { Action } from '../api/action.svelte.ts';
  import { lab } from '../api/client.svelte.ts';
  import { liveQuery } from '../api/query.svelte.ts';
  import { modelForm } from '../models/model-form.svelte.ts';
  import { getWorkbench } from '../shell/workbench.svelte.ts';
  import ActionError from '../ui/ActionError.svelte';
  import ConfirmDialog from '../ui/ConfirmDialog.svelte';
  import Loaded from '../ui/Loaded.svelte';
  import PresetCard from './PresetCard.svelte';

  interface Props {
    saved: SavedPreset[];
    /** Absent while there is no builder. */
    onOpen?: (request: SweepRequest, saved: SavedPreset | null) => void;
  }
  const { saved, onOpen }: Props = $props();

  const workbench = getWorkbench();
  const presets = liveQuery('presets', () => ({}));
  const action = new Action();
  let doomed = $state<string | null>(null);

  function caveatOf(preset: string): string | null {
    const machine = workbench.machine.value;
    if (!machine) return null;
    const hasGpu = machine.devices.some(({ kind }) => kind === 'cuda');
    return whyUnanswerable(preset, machine.selected, hasGpu);
  }

  function run(preset: string): void {
    void action.run(() => workbench.startSweep({ preset }));
  }

  /** The builder has no place for a workload. */
  function openerOf(preset: SavedPreset): (() => void) | undefined {
    const { request, damaged } = preset;
    if (damaged) return undefined;
    if (request.workload) return () => modelForm.open(request);
    return onOpen && (() => onOpen(request, preset));
  }

  function answer(confirmed: boolean): void {
    const name = doomed;
    doomed = null;
    if (confirmed && name !== null) void action.run(() => lab.deletePreset({ name }));
  }
</script>

<section class="stack" aria-label="Presets">
  <Loaded query={presets}>
    {#snippet children(builtIn: PresetInfo[])}
      <ul>
        {#each builtIn as { name, title, question } (name)}
          <PresetCard
            {name}
            {title}
            {question}
            caveat={caveatOf(name)}
            disabled={action.busy}
            onRun={() => run(name)}
            onOpen={onOpen && (() => onOpen({ preset: name }, null))}
          />
        {/each}
        {#each saved as preset (preset.name)}
          <PresetCard
            name={preset.name}
            title={preset.name}
            question={preset.question}
            caveat={whyDamaged(preset)}
            disabled={action.busy}
            onRun={() => run(preset.name)}
            onOpen={openerOf(preset)}
            onDelete={() => (doomed = preset.name)}
          />
        {/each}
      </ul>
    {/snippet}
  </Loaded>
  <ActionError {action} />
</section>

{#if doomed !== null}
  <ConfirmDialog title="Delete the preset {doomed}?" confirmLabel="Delete" onAnswer={answer}>
    <p>The runs that were made with it are kept.</p>
  </ConfirmDialog>
{/if}

<style>
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(max(190px, 22%), 1fr));
    gap: var(--space-2);
    padding: 0;
    list-style: none;
  }
</style>
