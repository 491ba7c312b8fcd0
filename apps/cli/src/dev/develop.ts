import { once } from 'node:events';
import { realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { refuseErrors, warningsIn } from '#catalog/findings';
import { readSettings } from '#catalog/read-settings';
import type { BatonClient } from '#client/index';
import { BatonError } from '#core/errors';
import { interruption } from '../interruption.js';
import { exitWhenWritten } from '../terminal/exit.js';
import { reportError } from '../terminal/report-error.js';
import { say } from '../terminal/say.js';
import { apply } from '../workspace/apply.js';
import { describeApplied, sayWarnings } from '../workspace/report.js';
import { type LocalOptions, type LocalStack, withLocalStack } from './local-stack.js';
import { watchWorkspace } from './watcher.js';

export interface DevelopOptions extends Omit<LocalOptions, 'settings'> {
  /** The workspace is part of the package: nothing is written into it, and its files win any conflict. */
  isBundled?: boolean;
}

/** Gives the exit status, or undefined to stay up until a signal comes. */
type WhenReady = (stack: LocalStack, interrupted: AbortSignal) => Promise<number | undefined>;

/** Runs everything on a workspace, keeps the catalog in step with its files, and in the end exits the process. */
export async function develop({ isBundled, ...options }: DevelopOptions, whenReady: WhenReady): Promise<void> {
  if (!statSync(options.workspace, { throwIfNoEntry: false })?.isDirectory()) {
    throw new BatonError(
      'not_a_workspace',
      `"${options.workspace}" is not a folder. \`baton init\` makes a workspace.`,
    );
  }
  const workspace = realpathSync(options.workspace);
  const { settings, findings } = readSettings(options.variables, workspace);
  sayWarnings(warningsIn(findings));
  refuseErrors('invalid_settings', findings);
  const startupFiles = [
    path.resolve(options.variables.BATON_CONFIG?.trim() || path.join(workspace, 'baton.json')),
    ...settings.toolModules.map((module) => module.path),
  ];

  const status = await withLocalStack({ ...options, workspace, settings }, async (stack) => {
    const interrupted = interruption('SIGINT', 'SIGTERM', 'SIGHUP');
    const stopWatching = await watchWorkspace(workspace, startupFiles, (isFirst) =>
      publish(stack.client, workspace, isBundled, isFirst),
    );
    try {
      const status = await whenReady(stack, interrupted);
      if (status === undefined && !interrupted.aborted) await once(interrupted, 'abort');
      return status ?? 0;
    } finally {
      await stopWatching();
    }
  });
  await exitWhenWritten(status);
}

/** Throws only at the start, and only if there is no good version to keep. */
async function publish(client: BatonClient, workspace: string, isBundled = false, isFirst: boolean): Promise<void> {
  try {
    const applied = await apply(workspace, { publish: true, force: isBundled, leaveNoTrace: isBundled }, client);
    sayWarnings(applied.warnings, applied.kept);
    if (applied.total === 0) say(`${workspace} has no agents yet. \`baton init\` writes some.`);
    if (!(isBundled && isFirst)) describeApplied(applied).forEach(say);
  } catch (error) {
    if (isFirst && (await client.releases.list({ limit: 1 }).all(1)).length === 0) throw error;
    reportError(error);
    const isConflict = error instanceof BatonError && error.code === 'conflict';
    const remedy = isConflict
      ? 'until `baton apply --publish --force` or `baton export --force`'
      : 'until this is fixed';
    say(`The last good version stays in use, ${remedy}.`);
  }
}
