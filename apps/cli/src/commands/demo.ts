import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BatonError } from '#core/errors';
import { startStandIn } from '#models/stand-in';
import { playExample } from '../demo/script/script.js';
import { develop } from '../dev/develop.js';
import { PACKAGE_ROOT } from '../package-root.js';
import { followRun, reportEnd } from '../run/follow.js';
import { BATON } from '../terminal/command-name.js';
import { say } from '../terminal/say.js';
import { paint } from '../terminal/text.js';

const EXAMPLE = path.join(PACKAGE_ROOT, 'examples/late-shipment');
const INPUT = 'Shipment SH-2041 is late. Look after the customers.';
/** On a terminal the stand-in takes its time, so that the tree can be watched as it grows. */
const PACE = { thinkingMs: 250, wordDelayMs: 12 };

export async function demo({ live, exit }: { live?: boolean; exit?: boolean }): Promise<void> {
  // On a shared Redis the demo would replace that catalog, and its stand-in would answer other people's runs.
  const { REDIS_URL, BATON_CONFIG, ...own } = process.env;
  if (REDIS_URL) say('The demo keeps to a Redis of its own, and leaves REDIS_URL alone.');
  const variables = live ? withRealModel(own) : await withStandIn(own);
  const options = { workspace: EXAMPLE, variables, dataInside: live ? 'demo-live' : 'demo', isBundled: true };

  await develop(options, async ({ client, announce }, interrupted) => {
    say(`\n${paint('bold', 'You, to operations:')} ${INPUT}\n`);
    const run = await followRun(client, await client.runs.start({ agent: 'operations', input: INPUT }), interrupted);
    reportEnd(run);
    if (interrupted.aborted) return Number(interrupted.reason);
    if (exit) return run.status === 'completed' ? 0 : 1;
    say('');
    announce();
    say(`Try, in another terminal in this folder: ${BATON} run operations "Shipment SH-2057 is late too."`);
    say(`The example's files are in ${EXAMPLE}. Ctrl-C stops the demo.`);
    return undefined;
  });
}

function withRealModel(variables: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const { BATON_MODEL, OPENAI_API_KEY, OPENAI_BASE_URL } = variables;
  if (!BATON_MODEL?.trim() || !(OPENAI_API_KEY?.trim() || OPENAI_BASE_URL?.trim())) {
    const needs = "BATON_MODEL and OPENAI_API_KEY, and OPENAI_BASE_URL unless the model is OpenAI's";
    throw new BatonError('no_model', `--live needs a model. Set ${needs}.`);
  }
  say(`The model is ${BATON_MODEL}. The example makes about 30 calls to it.`);
  return variables;
}

async function withStandIn(variables: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  say('The model is a scripted stand-in; all else is real. --live uses a real model.');
  const pace = process.stderr.isTTY ? PACE : undefined;
  const { url } = await startStandIn((request) => sleep(pace?.thinkingMs, playExample(request)), pace);
  return { ...variables, BATON_MODEL: 'stand-in', OPENAI_BASE_URL: url, OPENAI_API_KEY: 'stand-in' };
}
