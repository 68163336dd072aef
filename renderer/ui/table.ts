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

export const PAGE_SIZE = 100;

export interface TablePage<Row> {
  /** Counted from 0. */
  index: number;
  count: number;
  /** How many rows come before this page. */
  offset: number;
  rows: Row[];
}

/** The wanted page, or the nearest that exists: rows can go while a page is open. */
export function pageOf<Row>(rows: Row[], wantedIndex: number): TablePage<Row> {
  const count = Math.max(1, Math.ceil(rows.length / PAGE_SIZE));
  const index = Math.max(0, Math.min(wantedIndex, count - 1));
  const offset = index * PAGE_SIZE;
  return { index, count, offset, rows: rows.slice(offset, offset + PAGE_SIZE) };
}
