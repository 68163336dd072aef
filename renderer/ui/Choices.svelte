<!-- @component Checkboxes for any number of values. `chosen` keeps the order of choosing. -->
<script lang="ts" generics="Value extends string">
  interface Props {
    legend: string;
    /** `unavailable` says why a value cannot be chosen. */
    options: { value: Value; hint?: string; unavailable?: string | null }[];
    chosen: Value[];
  }
  let { legend, options, chosen = $bindable() }: Props = $props();

  function toggle(value: Value): void {
    chosen = chosen.includes(value)
      ? chosen.filter((other) => other !== value)
      : [...chosen, value];
  }
</script>

<fieldset>
  <legend class="caption">{legend}</legend>
  {#each options as { value, hint, unavailable } (value)}
    <label class={['choice', unavailable && 'muted']} title={unavailable ?? hint}>
      <input
        type="checkbox"
        checked={!unavailable && chosen.includes(value)}
        disabled={Boolean(unavailable)}
        onchange={() => toggle(value)}
      />
      {value}
    </label>
  {/each}
</fieldset>

<style>
  fieldset {
    display: flex;
    flex-wrap: wrap;
    gap: 0 var(--space-3);
    margin: 0;
    padding: 0;
    border: 0;
  }

  legend {
    padding: 0;
  }

  input {
    margin-left: 0;
  }
</style>
