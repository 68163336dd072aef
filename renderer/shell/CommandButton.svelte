<!-- @component A button whose work the menu and a shortcut can set off too. -->
<script lang="ts">
  import { untrack, type ComponentProps } from 'svelte';
  import { COMMANDS, type Command } from '../../core/commands.ts';
  import ActionButton from '../ui/ActionButton.svelte';
  import { onCommand } from './commands.svelte.ts';
  import { keysLabel } from './shortcuts.ts';

  const { command, ...button }: ComponentProps<typeof ActionButton> & { command: Command } =
    $props();

  const { keys } = $derived(COMMANDS[command]);
  onCommand(
    untrack(() => command),
    () => button.action.run(button.work),
    () => !button.disabled,
  );
</script>

<ActionButton {...button} title={button.title ?? (keys && keysLabel(keys))} />
