/** Line breaking, which SVG does not do by itself. */

export interface Placed<Item> {
  item: Item;
  /** From the start of its row. */
  offset: number;
}

/** Fills one row after another. An item wider than a row gets one to itself. */
export function wrapItems<Item>(
  items: Item[],
  room: number,
  widthOf: (item: Item) => number,
): Placed<Item>[][] {
  const rows: Placed<Item>[][] = [];
  let offset = 0;
  for (const item of items) {
    const width = widthOf(item);
    if (rows.length === 0 || offset + width > room) {
      rows.push([]);
      offset = 0;
    }
    rows.at(-1)?.push({ item, offset });
    offset += width;
  }
  return rows;
}

/** Breaks between words, also in scripts that have no spaces. */
export function wrapText(text: string, room: number, widthOf: (text: string) => number): string[] {
  const segments = new Intl.Segmenter('en', { granularity: 'word' }).segment(text);
  const words = Array.from(segments, ({ segment }) => segment);
  return wrapItems(words, room, widthOf).map((row) =>
    row
      .map(({ item }) => item)
      .join('')
      .trim(),
  );
}
