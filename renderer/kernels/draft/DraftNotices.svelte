<!-- @component What the user should know about where the draft came from, and where it is kept. -->
<script lang="ts">
  import { codeOfDraft, type KernelDraft } from '../../../core/kernels/draft.ts';
  import { getWorkbench } from '../../shell/workbench.svelte.ts';
  import Notice from '../../ui/Notice.svelte';

  const { draft }: { draft: KernelDraft } = $props();

  const { kernels } = getWorkbench();
  const { conflict, link, fileTrouble, shared } = $derived(kernels);
  const hasHeader = $derived(codeOfDraft(draft)[0].type === 'kernel-file');
  const neighbours = $derived(Object.keys(draft.neighbours?.files ?? {}));
</script>

{#if draft.held}
  <Notice tone="warn">
    <div class="row">
      {#if hasHeader}
        <span>This kernel came with someone else’s run. It is not compiled until you ask.</span>
        <button onclick={() => kernels.update({ held: false })}>Compile it</button>
      {:else}
        <span>
          This code came with someone else’s run. It would run with your rights, as would its calls,
          flags and neighbours, so none of it is built or imported until you press Run.
        </span>
      {/if}
    </div>
  </Notice>
{/if}
{#if conflict}
  <Notice tone="warn">
    <div class="row">
      <span>{conflict.name} was saved elsewhere, but you have changed it here too.</span>
      <button onclick={() => kernels.reload(conflict)}>Load the file</button>
      <button onclick={() => (kernels.conflict = null)}>Keep my changes</button>
    </div>
  </Notice>
{/if}
{#if shared.rival}
  <Notice tone="warn">
    <div class="row">
      <span>The source was changed in another tab, but you have changed it here too.</span>
      <button onclick={() => shared.settle('theirs')}>Load the other tab’s</button>
      <button onclick={() => shared.settle('mine')}>Keep this one</button>
    </div>
  </Notice>
{/if}
{#if link === 'uploaded'}
  <Notice tone="info">
    This is a copy, as this browser cannot follow a file. To have it run whenever it is saved, use
    the desktop app, Chrome or Edge.
  </Notice>
{/if}
{#if neighbours.length > 0}
  <p class="small muted clipped" title={neighbours.join('\n')}>
    It comes with {neighbours.join(', ')}.
  </p>
{:else if !draft.neighbours && (link !== null || !hasHeader)}
  <p class="small muted">
    This file is run alone. Only the desktop app and the command line also take the modules and
    headers beside a file.
  </p>
{/if}
{#if fileTrouble}<Notice tone="bad">{fileTrouble}</Notice>{/if}
{#if shared.error}<Notice tone="bad">The draft is not being kept: {shared.error}</Notice>{/if}
