import { BatonError } from '#core/errors';

/** Something wrong with a file or a request. Only a warning lets the work go on. */
export interface Finding {
  file?: string;
  /** The field, such as `nodes.plan.agent`. Empty for the whole. */
  path: string;
  message: string;
  warning?: boolean;
}

export function errorsIn(findings: readonly Finding[]): Finding[] {
  return findings.filter(({ warning }) => !warning);
}

export function warningsIn(findings: readonly Finding[]): string[] {
  return findings.filter(({ warning }) => warning).map(formatFinding);
}

export function formatFinding({ file, path, message }: Finding): string {
  return [file, path, message].filter(Boolean).join(': ');
}

export function inFile(file: string, findings: readonly Finding[]): Finding[] {
  return findings.map((finding) => ({ ...finding, file }));
}

/** Throws one error that lists every error among the findings, a line each. */
export function refuseErrors(code: string, findings: readonly Finding[]): void {
  const errors = errorsIn(findings);
  if (errors.length > 0) throw new BatonError(code, errors.map(formatFinding).join('\n'), 400, { errors });
}
