import type { Tag } from './tone.ts';

/** What a table cell says. It is data, never markup, so users' text stays text. */
export interface Cell {
  text?: string;
  /** Makes the text a link. */
  href?: string;
  tags?: Tag[];
  /** A quieter second line. */
  note?: string | null;
}

export interface Column<Row> {
  header: string;
  /** Explains the header on hover. */
  hint?: string;
  /** `number` is right-aligned. `prose` wraps, and takes the room that is left. */
  kind?: 'number' | 'prose';
  cell(row: Row): Cell;
  /** Lets the header sort the rows. Null is unknown. */
  sortBy?: (row: Row) => number | string | null;
}

export interface PlacedCell {
  cell: Cell;
  kind: Column<unknown>['kind'];
  span: number;
}

function isEmpty({ text, tags, note }: Cell): boolean {
  return !text && !tags?.length && !note;
}

/** A row's cells. Prose spreads over the empty cells that end its row, so that it wraps less. */
export function cellsOf<Row>(columns: Column<Row>[], row: Row): PlacedCell[] {
  const cells = columns.map((column) => ({ cell: column.cell(row), kind: column.kind, span: 1 }));
  const lastIndex = cells.findLastIndex(({ cell }) => !isEmpty(cell));
  const last = cells[lastIndex];
  if (last?.kind !== 'prose') return cells;
  return [...cells.slice(0, lastIndex), { ...last, span: cells.length - lastIndex }];
}
