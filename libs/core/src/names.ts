const PLAIN_ASCII = /^[ -~]*$/;

/** The form in which names are compared: letter case and Unicode normal form do not count. */
export function foldName(name: string): string {
  if (PLAIN_ASCII.test(name)) return name.toLowerCase();
  return name.normalize('NFD').toUpperCase().toLowerCase().normalize('NFC');
}

export function sameName(a: string, b: string): boolean {
  return foldName(a) === foldName(b);
}

/** Whether a list of names, in which `*` stands for all, includes this one. */
export function listsName(list: readonly string[], name: string): boolean {
  return list.some((entry) => entry === '*' || sameName(entry, name));
}

/** Names for an error message that tells the reader what would work. */
export function nameList(names: readonly string[], most = 30): string {
  if (names.length === 0) return 'none';
  const shown = names.slice(0, most).map((name) => JSON.stringify(name));
  return names.length > most ? `${shown.join(', ')} and ${names.length - most} more` : shown.join(', ');
}
