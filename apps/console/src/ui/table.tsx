import { memo, type ReactNode, useDeferredValue } from 'react';

export interface Column<Row> {
  header: string;
  cell: (row: Row) => ReactNode;
  /** Columns without a width share what is left. */
  width?: number | string;
  right?: boolean;
  /** Only screen readers get the header. */
  unlabelled?: boolean;
}

interface TableProps<Row> {
  label: string;
  /** `false` stands for a column that this user does not get. */
  columns: (Column<Row> | false)[];
  rows: Row[];
  keyOf: (row: Row) => string | number;
  empty: ReactNode;
}

/** Of a long table these are drawn at once, and the rest in the background. */
const FIRST_ROWS = 40;
const NARROWEST_COLUMN = 180;

function Cells<Row>({ row, columns }: { row: Row; columns: TableProps<Row>['columns'] }): ReactNode {
  return (
    <tr>
      {columns.map(
        (column) =>
          column && (
            <td key={column.header} className={column.right ? 'right' : undefined}>
              {column.cell(row)}
            </td>
          ),
      )}
    </tr>
  );
}

const TableRow = memo(Cells) as typeof Cells;

/** While `columns` keeps its identity, only the rows that change are drawn again. */
export function Table<Row>({ label, columns, rows, keyOf, empty }: TableProps<Row>): ReactNode {
  const isWhole = useDeferredValue(true, false);
  if (rows.length === 0) return <div className="card">{empty}</div>;
  const shown = columns.filter((column) => column !== false);
  const minWidth = shown.reduce((sum, { width }) => sum + (typeof width === 'number' ? width : NARROWEST_COLUMN), 0);
  return (
    <div className="card table">
      <table aria-label={label} style={{ minWidth }}>
        <thead>
          <tr>
            {shown.map(({ header, width, right, unlabelled }) => (
              <th key={header} scope="col" style={{ width }} className={right ? 'right' : undefined}>
                <span className={unlabelled ? 'unseen' : undefined}>{header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {(isWhole ? rows : rows.slice(0, FIRST_ROWS)).map((row) => (
            <TableRow key={keyOf(row)} row={row} columns={columns} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function actionsColumn<Row>(width: number, cell: Column<Row>['cell']): Column<Row> {
  return { header: 'Actions', unlabelled: true, right: true, width, cell };
}

/** A long text in a cell, cut after two lines. */
export function Excerpt({ text: whole }: { text: string }): ReactNode {
  const text = whole.slice(0, 1000);
  return (
    <span className="two-lines" title={text}>
      {text}
    </span>
  );
}
