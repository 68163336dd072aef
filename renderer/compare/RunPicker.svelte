<!-- @component The runs of a comparison: add one, remove one, or make one the baseline. -->
<script lang="ts">
  import type { Run } from '../../core/run.ts';
  import { navigate } from '../shell/router.svelte.ts';
  import type { CompareRoute } from './addresses.ts';
  import { getWorkbench } from '../shell/workbench.svelte.ts';
  import Panel from '../ui/Panel.svelte';
  import { deviceName, formatDate } from '../ui/run-text.ts';
  import PickedRun from './PickedRun.svelte';

  const { route }: { route: CompareRoute } = $props();

  const { runIds } = $derived(route);
  const { runs } = getWorkbench();
  const all = $derived(runs.value ?? []);
  const picked = $derived(all.filter(({ id }) => runIds.includes(id)));
  const others = $derived(all.filter(({ id }) => !runIds.includes(id)));

  const show = (ids: string[]): void => navigate({ ...route, runIds: ids });
  const without = (id: string): string[] => runIds.filter((other) => other !== id);

  function add({ currentTarget: select }: { currentTarget: HTMLSelectElement }): void {
    show([...runIds, select.value]);
    select.value = '';
  }

  function describe(run: Run): string {
    return [run.name, deviceName(run), formatDate(run.createdAt) || run.source].join(' · ');
  }
</script>

<Panel title="Runs" flush>
  {#snippet aside()}
    <select aria-label="Add a run" onchange={add}>
      <option value="" selected hidden>Add a run…</option>
      {#each others as run (run.id)}<option value={run.id}>{describe(run)}</option>{/each}
    </select>
  {/snippet}
  {#each runIds as id, index (id)}
    <PickedRun
      {id}
      {picked}
      isBaseline={index === 0}
      onBaseline={() => show([id, ...without(id)])}
      onRemove={() => show(without(id))}
    />
  {/each}
</Panel>

<style>
  select {
    width: 220px;
  }
</style>
