<!-- @component One saved target, with what `gemmlab doctor` would find there. -->
<script lang="ts">
  import { deviceFacts } from '../../core/display/device-facts.ts';
  import { knownFacts } from '../../core/display/facts.ts';
  import type { Machine } from '../../core/model/machine.ts';
  import { sshDestination, type SavedTarget } from '../../core/model/target.ts';
  import { Action } from '../api/action.svelte.ts';
  import { lab } from '../api/client.svelte.ts';
  import { navigate } from '../shell/router.svelte.ts';
  import { getWorkbench } from '../shell/workbench.svelte.ts';
  import MissingLibraries from '../sweep/MissingLibraries.svelte';
  import ActionError from '../ui/ActionError.svelte';
  import Badge from '../ui/Badge.svelte';
  import Facts from '../ui/Facts.svelte';
  import Notice from '../ui/Notice.svelte';
  import Panel from '../ui/Panel.svelte';
  import { namedTarget } from './target-choice.svelte.ts';
  import TargetForm from './TargetForm.svelte';

  const { saved, onRemove }: { saved: SavedTarget; onRemove: () => void } = $props();

  const workbench = getWorkbench();
  const { name, target, damaged } = $derived(saved);
  const testing = new Action();
  let found = $state.raw<Machine | null>(null);
  let editing = $state(false);
  const isPicked = (): boolean => workbench.targets.picked.name === name;

  function onSaved(edited: SavedTarget): void {
    [editing, found, testing.error] = [false, null, null];
    const { kept } = workbench.targets;
    kept.alsoNames = kept.alsoNames.map((other) => (other === name ? edited.name : other));
    if (isPicked()) workbench.pickTarget(edited);
  }

  async function test(): Promise<void> {
    found = null;
    found = await lab.machine({ target: namedTarget(saved) });
    if (isPicked()) workbench.pickTarget(saved);
  }

  function use(): void {
    workbench.pickTarget(saved);
    navigate({ page: 'sweep' });
  }
</script>

<Panel title={name}>
  {#snippet aside()}
    {#if found}<Badge text="works" tone="good" />{/if}
    {#if !damaged}
      <button aria-label="Test {name}" aria-busy={testing.busy} onclick={() => testing.run(test)}>
        {testing.busy ? 'Testing…' : 'Test'}
      </button>
      <button aria-label="Use {name}" onclick={use}>Use</button>
    {/if}
    <button aria-label="Edit {name}" aria-expanded={editing} onclick={() => (editing = !editing)}>
      Edit
    </button>
    <button aria-label="Remove {name}" onclick={onRemove}>Remove</button>
  {/snippet}
  {#if damaged}<Notice tone="bad">This target is damaged: edit it, or remove it.</Notice>{:else}
    <p class="row muted">
      {#if target.ssh !== undefined}<code>ssh {sshDestination(target.ssh)}</code>{/if}
      {#if target.slurm !== undefined}<code>srun {target.slurm}</code>{/if}
      {#if target.python !== undefined}<code>{target.python}</code>{/if}
    </p>
  {/if}
  {#if editing}<TargetForm {saved} {onSaved} />{/if}
  <ActionError action={testing} />
  {#if found}
    {const { devices, environment, libraries } = $derived(found)}
    {const system = $derived(knownFacts({ Host: environment.host, System: environment.os }))}
    <p role="status">
      <strong>{devices.map((device) => `${device.id}: ${device.name}`).join(' · ')}</strong>
    </p>
    <Facts facts={[...system, ...deviceFacts(environment)]} inline />
    <MissingLibraries {libraries} hasGpu={devices.some(({ kind }) => kind === 'cuda')} />
  {/if}
</Panel>
