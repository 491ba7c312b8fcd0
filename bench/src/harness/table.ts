export type Row = Record<string, string | number>;

export function figure(value: number): string {
  return value.toLocaleString('en', value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
}

/** Markdown, with the first row's keys as its heads. */
export function table(rows: Row[]): string {
  const heads = Object.keys(rows[0] ?? {});
  const cell = (value: string | number = ''): string => (typeof value === 'string' ? value : figure(value));
  const lines = [heads, heads.map(() => '---'), ...rows.map((row) => heads.map((head) => cell(row[head])))];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
