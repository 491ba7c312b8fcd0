import path from 'node:path';
import { watch } from 'chokidar';
import { messageOf } from '#core/errors';
import { say } from '../terminal/say.js';

const WATCHED = ['agents', 'teams', 'flows', 'skills'];
/** An editor's save, or a checkout, is many changes. They count as one once this long has passed without another. */
const QUIET_MS = 120;

/**
 * Calls `onChange` now and after every change to the workspace's definitions, never twice at a time. Only the first
 * call may throw. Changes to `startupFiles` just get a notice. Resolves after the first call, with a way to stop.
 */
export async function watchWorkspace(
  workspace: string,
  startupFiles: string[],
  onChange: (isFirst: boolean) => Promise<void>,
): Promise<() => Promise<void>> {
  const isDefinition = (file: string): boolean => {
    const [top = '', ...below] = path.relative(workspace, file).split(path.sep);
    return WATCHED.includes(top) && !below.some((name) => name.startsWith('.') || name === 'node_modules');
  };
  const leadsToStartupFile = (file: string): boolean =>
    startupFiles.some((each) => each === file || each.startsWith(file + path.sep));
  const watcher = watch([workspace, ...startupFiles], {
    ignoreInitial: true,
    ignored: (file) => file !== workspace && !isDefinition(file) && !leadsToStartupFile(file),
  });

  // The first call waits for the watcher, so that no change can fall between the two.
  const first = new Promise<void>((ready) => watcher.once('ready', ready)).then(() => onChange(true));
  let latest = first;
  let timer: NodeJS.Timeout | undefined;
  watcher.on('error', (error) => say(`Changes to some files will go unnoticed: ${messageOf(error)}`));
  watcher.on('all', (_change, file) => {
    if (startupFiles.includes(file)) say(`${path.relative('.', file)} changed. Restart \`baton dev\` to use it.`);
    if (!isDefinition(file)) return;
    clearTimeout(timer);
    timer = setTimeout(
      () =>
        (latest = latest.then(
          () => onChange(false),
          () => {},
        )),
      QUIET_MS,
    );
  });
  await first;

  return async () => {
    await watcher.close();
    clearTimeout(timer);
    await latest;
  };
}
