import { BatonError } from './errors.js';

/** Shorter values are placeholders or settings, and hiding them would garble messages. */
const SHORTEST_SECRET = 8;

/** Reads variables for one entry of baton.json, and remembers their values so that no message repeats them. */
export class Secrets {
  private readonly values = new Set<string>();

  constructor(private readonly variables: NodeJS.ProcessEnv) {}

  /** Replaces each `${VAR}` in the values. Throws if one is not set. */
  expand(fields: Record<string, string> = {}): Record<string, string> {
    const expandOne = (text: string): string => text.replace(/\$\{(\w+)\}/g, (_, name: string) => this.read(name));
    return Object.fromEntries(Object.entries(fields).map(([name, text]) => [name, expandOne(text)]));
  }

  /** Like `expand`, and a credential that stands in the file itself is a secret too. */
  expandCredentials(fields?: Record<string, string>): Record<string, string> {
    const expanded = this.expand(fields);
    for (const [name, value] of Object.entries(expanded)) {
      if (/auth|key|token|secret|password|cookie/i.test(name)) this.remember(value.replace(/^(Bearer|Basic) /i, ''));
    }
    return expanded;
  }

  read(name: string): string {
    const value = Object.hasOwn(this.variables, name) ? this.variables[name]?.trim() : undefined;
    if (value === undefined) throw new BatonError('missing_variable', `the environment variable ${name} is not set`);
    this.remember(value);
    return value;
  }

  scrub(text: string): string {
    const longestFirst = [...this.values].sort((a, b) => b.length - a.length);
    return longestFirst.reduce((scrubbed, secret) => scrubbed.replaceAll(secret, '[secret]'), text);
  }

  private remember(value: string): void {
    if (value.length < SHORTEST_SECRET) return;
    this.values.add(value).add(encodeURIComponent(value.toWellFormed())).add(JSON.stringify(value).slice(1, -1));
  }
}
