import { foldName } from '#core/names';

interface Searchable {
  name: string;
  displayName?: string;
  description?: string;
}

/** The rows whose name or description holds the query, compared as names are. */
export function matching<Row extends Searchable>(rows: Row[], query: string): Row[] {
  const wanted = foldName(query.trim());
  if (!wanted) return rows;
  return rows.filter((row) =>
    [row.name, row.displayName, row.description].some((text) => foldName(text ?? '').includes(wanted)),
  );
}
