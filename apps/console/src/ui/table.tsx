import type { ReactNode } from 'react';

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

export function Table<Row>({ label, columns, rows, keyOf, empty }: TableProps<Row>): ReactNode {
  if (rows.length === 0) return <div className="card">{empty}</div>;
  const shown = columns.filter((column) => column !== false);
  return (
    <div className="card table">
      <table aria-label={label}>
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
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {shown.map(({ header, cell, right }) => (
                <td key={header} className={right ? 'right' : undefined}>
                  {cell(row)}
                </td>
              ))}
            </tr>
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
