<script lang="ts">
  import type { Machine } from '../../core/machine.ts';
  import { CACHE_STATES, OPS, PRECISIONS } from '../../core/problem.ts';
  import { Action } from '../api/action.svelte.ts';
  import { getWorkbench } from '../shell/workbench.svelte.ts';
  import ActionError from '../ui/ActionError.svelte';
  import Choices from '../ui/Choices.svelte';
  import Field from '../ui/Field.svelte';
  import Panel from '../ui/Panel.svelte';
  import { kernelsFor, layoutsFor, requestOf, sizesHint } from './draft.ts';

  const { machine }: { machine: Machine } = $props();

  const workbench = getWorkbench();
  const draft = $derived(workbench.draft);
  const layouts = $derived(layoutsFor(draft.op));
  const precisions = PRECISIONS.map((value) => ({ value }));
  const kernels = $derived(
    kernelsFor(draft.op, machine).map(({ name, idea, unavailable }) => ({
      value: name,
      hint: idea,
      unavailable,
    })),
  );
  const start = new Action();

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    void start.run(() => workbench.startSweep(requestOf(draft, machine)));
  }
</script>

<Panel title="Your own sweep">
  <form class="stack" onsubmit={submit}>
    <div class="fields">
      <Field label="Operation">
        <select bind:value={draft.op}>
          {#each OPS as op (op)}<option>{op}</option>{/each}
        </select>
      </Field>
      <Field label="Sizes" hint={sizesHint(draft.op)}>
        <input type="text" spellcheck="false" bind:value={draft.sizes} />
      </Field>
      <Field label="Layout">
        <select bind:value={draft.layout} disabled={layouts.length === 0}>
          <option value={null}>automatic</option>
          {#each layouts as layout (layout)}<option>{layout}</option>{/each}
        </select>
      </Field>
      <Field label="Cache">
        <select bind:value={draft.cache}>
          {#each CACHE_STATES as cache (cache)}<option>{cache}</option>{/each}
        </select>
      </Field>
    </div>
    <Choices legend="Precisions" options={precisions} bind:chosen={draft.precisions} />
    <Choices legend="Kernels (none: the defaults)" options={kernels} bind:chosen={draft.kernels} />
    <div class="finish">
      <Field label="Name (optional)"><input type="text" bind:value={draft.name} /></Field>
      <button class="primary" disabled={start.busy}>Start sweep</button>
      <ActionError action={start} />
    </div>
  </form>
</Panel>

<style>
  .fields {
    display: grid;
    grid-template-columns: 110px minmax(0, 1fr) 120px 90px;
    gap: var(--space-3);
  }

  .finish {
    display: grid;
    grid-template-columns: 220px max-content minmax(0, 1fr);
    align-items: end;
    gap: var(--space-3);
  }
</style>
