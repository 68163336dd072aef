export interface MenuItem {
  text: string;
  /** Said quietly after the text, such as its shortcut. */
  hint?: string;
  choose: () => unknown;
}

/** The item that a key moves to from this one, or null if the key does not move. */
export function movedIndex(key: string, index: number, count: number): number | null {
  const targets: Record<string, number> = {
    ArrowDown: (index + 1) % count,
    ArrowUp: (index + count - 1) % count,
    Home: 0,
    End: count - 1,
  };
  return targets[key] ?? null;
}
