<!-- @component Labelled values: in two columns, or with `inline` side by side. -->
<script lang="ts">
  import type { Fact } from '../../core/display/facts.ts';

  const { facts, inline = false }: { facts: Fact[]; inline?: boolean } = $props();
</script>

<dl class={{ inline }}>
  {#each facts as { label, value } (label)}
    <div>
      <dt class={['muted', inline && 'small']}>{label}</dt>
      <dd>{value}</dd>
    </div>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: max-content minmax(0, 1fr);
    gap: 2px var(--space-3);
    overflow-wrap: anywhere;
  }

  dl:not(.inline) div {
    display: contents;
  }

  .inline {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-2) calc(2 * var(--space-4));
  }
</style>
