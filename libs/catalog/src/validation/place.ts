import type { Finding } from '../findings.js';

const LONGEST_QUOTE = 60;

/** A position in the value that is being read, and where to report what is wrong there. */
export class Place {
  constructor(
    readonly findings: Finding[] = [],
    /** Keeps the values themselves out of messages. */
    private readonly secret = false,
    readonly path = '',
    readonly depth = 0,
  ) {}

  at(step: string | number): Place {
    const path = typeof step === 'number' ? `${this.path}[${step}]` : this.path ? `${this.path}.${step}` : step;
    return new Place(this.findings, this.secret, path, this.depth + 1);
  }

  error(message: string): void {
    this.findings.push({ path: this.path, message });
  }

  warn(message: string): void {
    this.findings.push({ path: this.path, message, warning: true });
  }

  /** `rule` reads like "must be text". */
  refuse(rule: string, value: unknown): void {
    const given = this.describe(value);
    this.error(given === undefined ? `${rule}.` : `${rule}, not ${given}.`);
  }

  private describe(value: unknown): string | undefined {
    if (value === undefined || value === null) return undefined;
    if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'an object';
    const quoted = JSON.stringify(value);
    return this.secret || quoted.length > LONGEST_QUOTE ? undefined : quoted;
  }
}
