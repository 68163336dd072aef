<!-- @component Stops a run, which keeps its finished results. `name` tells several apart. -->
<script lang="ts">
  import { Action } from '../api/action.svelte.ts';
  import { lab } from '../api/client.svelte.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import ActionError from '../ui/ActionError.svelte';

  const { runId, name }: { runId: string; name?: string } = $props();

  const action = new Action();
</script>

<ActionButton {action} work={() => lab.cancelRun({ runId })} aria-label={name && `Cancel ${name}`}>
  Cancel
</ActionButton>
<ActionError {action} />
