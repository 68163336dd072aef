<!-- @component One choice among a few, as joined buttons. They are radio buttons underneath. -->
<script lang="ts" generics="Value extends string">
  interface Props {
    label: string;
    options: { value: Value; text: string }[];
    chosen: Value;
  }
  let { label, options, chosen = $bindable() }: Props = $props();
  const name = $props.id();
</script>

<div role="radiogroup" aria-label={label}>
  {#each options as { value, text } (value)}
    <label class="small"><input type="radio" {name} {value} bind:group={chosen} />{text}</label>
  {/each}
</div>

<style>
  div {
    display: flex;
    padding: 2px;
    border-radius: var(--radius);
    background: var(--surface-sunken);
  }

  label {
    position: relative;
    padding: var(--space-1) 10px;
    border-radius: 4px;
    color: var(--text-muted);
  }

  label:has(:checked) {
    background: var(--surface);
    box-shadow: 0 0 0 1px var(--border-strong);
    color: var(--text);
  }

  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
  }

  input {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    margin: 0;
    opacity: 0;
    cursor: pointer;
  }
</style>
