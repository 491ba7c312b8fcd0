import { errorsIn, formatFinding, warningsIn } from '#catalog/findings';
import type { ApplyOptions } from '#catalog/sync/plan-apply';
import { connect } from '../connect.js';
import { exitWhenWritten } from '../terminal/exit.js';
import { print, say } from '../terminal/say.js';
import { count, harmless, paint } from '../terminal/text.js';
import { apply } from './apply.js';
import { check } from './check.js';
import { exportWorkspace } from './export.js';
import { describeApplied, describeExported, sayWarnings } from './report.js';

export async function checkCommand(directory: string): Promise<void> {
  const { findings, definitions, hasLayout } = await check(directory);
  const [errors, warnings] = [errorsIn(findings), warningsIn(findings)];
  if (!hasLayout && errors.length === 0) warnings.push(`${directory} has no agents/, teams/, flows/ or skills/.`);
  sayWarnings(warnings);
  for (const error of errors) say(`${paint('red', 'error:')} ${harmless(formatFinding(error))}`);
  print(
    `${count(definitions.size, 'definition')}, ${count(errors.length, 'error')}, ${count(warnings.length, 'warning')}.`,
  );
  await exitWhenWritten(errors.length > 0 ? 1 : 0);
}

export async function applyCommand(directory: string, options: ApplyOptions): Promise<void> {
  const applied = await apply(directory, options, await connect());
  sayWarnings(applied.warnings, applied.kept);
  describeApplied(applied).forEach(print);
}

export async function exportCommand(directory: string, options: { force?: boolean }): Promise<void> {
  const exported = await exportWorkspace(directory, options, await connect());
  sayWarnings(exported.warnings, exported.kept);
  describeExported(exported).forEach(print);
}
