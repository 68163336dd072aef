<!-- @component A button that opens a menu. The browser closes it on Escape or a click elsewhere. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import { movedIndex, type MenuItem } from './menu.ts';

  interface Props extends HTMLButtonAttributes {
    items: MenuItem[];
    children: Snippet;
  }
  const { items, children, ...attributes }: Props = $props();
  const id = $props.id();

  const GAP_PX = 4;
  /** Generous, since a menu has no size until it is open. */
  const ITEM_HEIGHT_PX = 36;

  let opener: HTMLButtonElement;
  let menu: HTMLElement;
  let isOpen = $state(false);
  let inset = $state('auto');

  const buttons = (): HTMLElement[] => [...menu.querySelectorAll('button')];

  /** Under the button, or over it at the foot of the window. */
  function place(): void {
    const { top, right, bottom } = opener.getBoundingClientRect();
    const { clientWidth, clientHeight } = document.documentElement;
    const fromRight = clientWidth - right;
    inset =
      bottom + items.length * ITEM_HEIGHT_PX < clientHeight
        ? `${bottom + GAP_PX}px ${fromRight}px auto auto`
        : `auto ${fromRight}px ${clientHeight - top + GAP_PX}px auto`;
  }

  function onToggle({ newState }: ToggleEvent): void {
    isOpen = newState === 'open';
    if (isOpen) buttons()[0]?.focus();
  }

  function close(): void {
    menu.hidePopover();
    opener.focus();
  }

  function onKey(event: KeyboardEvent): void {
    if (event.key === 'Tab') close();
    const index = buttons().findIndex((button) => button === event.target);
    const next = movedIndex(event.key, index, items.length);
    if (next === null) return;
    event.preventDefault();
    buttons()[next]?.focus();
  }

  function pick({ choose }: MenuItem): void {
    close();
    choose();
  }
</script>

<button
  bind:this={opener}
  id="{id}-opener"
  popovertarget={id}
  aria-haspopup="menu"
  aria-expanded={isOpen}
  {...attributes}
>
  {@render children()}
  <svg viewBox="0 0 10 10" aria-hidden="true"><path d="M1 3l4 4 4-4" /></svg>
</button>
<div
  bind:this={menu}
  {id}
  popover="auto"
  role="menu"
  tabindex="-1"
  aria-labelledby="{id}-opener"
  style:inset
  onbeforetoggle={place}
  ontoggle={onToggle}
  onkeydown={onKey}
>
  {#each items as item (item.text)}
    <button role="menuitem" tabindex="-1" onclick={() => pick(item)}>
      {item.text}
      {#if item.hint}<span class="small muted">{item.hint}</span>{/if}
    </button>
  {/each}
</div>

<style>
  svg {
    width: 8px;
    margin-left: 2px;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.5;
  }

  [popover] {
    margin: 0;
    padding: var(--space-1);
    border: 1px solid var(--border-strong);
    border-radius: var(--radius);
    background: var(--surface);
    color: var(--text);
    box-shadow: 0 4px 16px rgb(0 0 0 / 18%);
  }

  [role='menuitem'] {
    display: flex;
    align-items: baseline;
    justify-content: space-between;
    gap: calc(2 * var(--space-4));
    width: 100%;
    border: 0;
    white-space: nowrap;
  }
</style>
