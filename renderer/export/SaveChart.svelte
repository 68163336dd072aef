<!-- @component Saves a chart as it is shown, so without its hidden series. -->
<script lang="ts">
  import { Action } from '../api/action.svelte.ts';
  import { saveFile } from '../api/client.svelte.ts';
  import ActionError from '../ui/ActionError.svelte';
  import Menu from '../ui/Menu.svelte';
  import { chartSources } from './chart-sources.ts';
  import { pngFile, svgFile, type Picture } from './picture.ts';

  const { hidden, legend = [], ...rest }: Picture & { hidden?: ReadonlySet<string> } = $props();

  const sources = chartSources();
  const action = new Action();
  const picture = $derived({ ...rest, legend: legend.filter(({ name }) => !hidden?.has(name)) });

  const items = Object.entries({ SVG: svgFile, PNG: pngFile }).map(([text, draw]) => ({
    text,
    choose: () => action.run(async () => saveFile(await draw(picture, sources()))),
  }));
</script>

<Menu {items} class="quiet small muted" aria-label="Save chart: {rest.title}">Save</Menu>
<ActionError {action} />
