import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '#core/errors';
import type { Finding } from '../findings.js';
import { Place } from '../validation/place.js';

/** What operating systems and tools leave behind. */
const STRAY = /^(\..*|__MACOSX|node_modules|thumbs\.db|desktop\.ini)$/is;

/** A folder of a workspace. Its entries are found in any letter case, as they are on macOS and Windows. */
export class Folder {
  readonly entries: string[] = [];

  constructor(
    private readonly root: string,
    private readonly findings: Finding[],
    /** From the workspace's root, with forward slashes. */
    readonly path = '',
  ) {
    try {
      this.entries = readdirSync(join(root, path)).filter((entry) => !STRAY.test(entry));
      this.entries.sort();
    } catch (error) {
      findings.push({ file: path || root, path: '', message: `cannot be read as a folder: ${messageOf(error)}` });
    }
  }

  find(name: string): string | undefined {
    return this.entries.includes(name)
      ? name
      : this.entries.find((entry) => entry.toLowerCase() === name.toLowerCase());
  }

  pathOf(entry: string): string {
    return this.path ? `${this.path}/${entry}` : entry;
  }

  /** A link that leads nowhere counts as a folder, so that opening it reports the fault. */
  isFile(entry: string): boolean {
    try {
      return !statSync(join(this.root, this.path, entry)).isDirectory();
    } catch {
      return false;
    }
  }

  open(entry: string): Folder {
    return new Folder(this.root, this.findings, this.pathOf(entry));
  }

  /** Runs a reader on an entry, and files what it reports under that entry's path. */
  inspect<T>(entry: string, reader: (place: Place, absolutePath: string) => T): T {
    const place = new Place();
    const value = reader(place, join(this.root, this.path, entry));
    for (const finding of place.findings) this.findings.push({ ...finding, file: this.pathOf(entry) });
    return value;
  }
}
