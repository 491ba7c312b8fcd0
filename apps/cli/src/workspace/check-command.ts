import { errorsIn, formatFinding, warningsIn } from '#catalog/findings';
import { exitWhenWritten } from '../terminal/exit.js';
import { print, say } from '../terminal/say.js';
import { count, harmless, paint } from '../terminal/text.js';
import { check } from './check.js';
import { sayWarnings } from './report.js';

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
