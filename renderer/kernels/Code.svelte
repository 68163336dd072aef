<!-- @component Highlighted CUDA source. With `onEdit` it is an editor. It compiles nothing. -->
<script lang="ts">
  import type { Attachment } from 'svelte/attachments';
  import { Action } from '../api/action.svelte.ts';
  import ActionError from '../ui/ActionError.svelte';
  import type { Editor, Mark } from './editor.ts';

  interface Props {
    label: string;
    text: string;
    height: string;
    marks?: Mark[];
    onEdit?: (text: string) => void;
  }
  const { label, text, height, marks, onEdit }: Props = $props();

  const loading = new Action();
  let editor = $state.raw<Editor | null>(null);
  let module = $state.raw<typeof import('./editor.ts') | null>(null);
  void loading.run(async () => (module = await import('./editor.ts')));

  const mount: Attachment<HTMLElement> = (host) => {
    const made = module && new module.Editor(host, { label, onEdit });
    editor = made;
    return () => made?.destroy();
  };

  $effect(() => editor?.show(text));
  $effect(() => {
    if (marks) editor?.mark(marks);
  });

  export function goTo(line: number): void {
    editor?.goTo(line);
  }
</script>

<ActionError action={loading} />
<div style:height {@attach mount}></div>

<style>
  div {
    overflow: hidden;
    border: var(--rule);
    border-radius: var(--radius);
    overflow-wrap: normal;
    isolation: isolate;
  }

  div:focus-within {
    border-color: var(--accent);
    outline: 1px solid var(--accent);
  }
</style>
