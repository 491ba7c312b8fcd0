import type { ApplyOptions } from '#catalog/sync/plan-apply';
import { connect } from '../connect.js';
import { print } from '../terminal/say.js';
import { apply } from './apply.js';
import { exportWorkspace } from './export.js';
import { describeApplied, describeExported, sayWarnings } from './report.js';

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
