import { type BatonClient, BatonError, type Delivery, type Mode, type Run, type StartRun } from '#client/index';
import { LIMITS } from '#core/limits';
import { connect } from '../connect.js';
import { interruption } from '../interruption.js';
import { followRun, reportEnd } from '../run/follow.js';
import { namesSession, resolveTarget, type Target, typedParams, unknownName } from '../run/target.js';
import { BATON } from '../terminal/command-name.js';
import { print, say } from '../terminal/say.js';
import { harmlessJson, paint } from '../terminal/text.js';

interface RunOptions {
  session?: string;
  param?: [string, string][];
  debug?: boolean;
  space?: string;
  delivery?: Delivery;
  maxTurns?: number;
  maxTokens?: number;
  maxTime?: number;
  json?: boolean;
  quiet?: boolean;
}

export async function run(name: string | undefined, text: string | undefined, options: RunOptions): Promise<void> {
  const { session, param, debug, space, delivery, maxTurns, maxTokens, maxTime, json, quiet } = options;
  if (!name && !session) throw usage('Say what to run: baton run NAME INPUT');
  const client = await connect();
  const mode: Mode | undefined = debug ? 'debug' : undefined;

  let targets: Target[] = [{ session }];
  if (!session && name) targets = await resolveTarget(client, name, mode);
  else if (session && name !== undefined) text = await inputForSession(client, session, name, text);
  const budget =
    maxTurns || maxTokens || maxTime ? { turns: maxTurns, tokens: maxTokens, seconds: maxTime } : undefined;
  const request = { input: await readInput(text), mode, space, delivery, budget };

  // From here on there may be a run to cancel.
  const interrupted = interruption('SIGINT');
  const started = await startFirst(client, targets, request, param).catch(async (error: BatonError) => {
    throw error.status === 404 && targets.length > 1 ? await unknownName(client, name ?? '', mode) : error;
  });
  const ended = await followRun(client, started, interrupted, quiet);

  if (json) print(harmlessJson(ended));
  else reportEnd(ended, quiet);
  if (!json && !quiet && !targets.some(({ flow }) => flow)) {
    say(paint('dim', `\nTo go on: ${BATON} run --session ${ended.session} INPUT`));
  }
  if (ended.status !== 'completed') process.exitCode = interrupted.aborted ? Number(interrupted.reason) : 1;
}

/** Starts the first of the targets that exists. */
async function startFirst(
  client: BatonClient,
  [target, ...others]: Target[],
  request: StartRun,
  given?: [string, string][],
): Promise<Run> {
  try {
    if (given && !target?.flow) throw new BatonError('usage', 'Only a flow takes --param.', others.length ? 404 : 400);
    const params = given && target?.flow ? await typedParams(client, target.flow, given, request.mode) : undefined;
    return await client.runs.start({ ...request, ...target, params });
  } catch (error) {
    if (others.length === 0 || (error as BatonError).status !== 404) throw error;
    return startFirst(client, others, request, given);
  }
}

/** A session knows its agent, so NAME may be left out. A lone argument that is not its name is the input. */
async function inputForSession(
  client: BatonClient,
  id: string,
  first: string,
  second?: string,
): Promise<string | undefined> {
  const session = await client.sessions.get(id);
  if (namesSession(first.replace(/^(agent|team):/, ''), session)) return second;
  if (second === undefined) return first;
  throw usage(`Session ${id} is with "${session.agent}", not "${first}". Leave the name out, and quote the input.`);
}

async function readInput(given?: string): Promise<string> {
  if (given !== undefined && given !== '-') return given;
  const missing = usage('There is no input. Give it after the name, in quotes, or pipe it in.');
  if (given === undefined && process.stdin.isTTY) throw missing;
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    if ((bytes += chunk.length) > LIMITS.requestBytes) {
      throw new BatonError('too_large', `The input is longer than the limit of ${LIMITS.requestBytes / 2 ** 20} MiB.`);
    }
  }
  // As in a shell's $(...), the line break that ends a file is not part of its text.
  const input = new TextDecoder().decode(Buffer.concat(chunks)).replace(/\r?\n$/, '');
  if (!input) throw missing;
  return input;
}

function usage(message: string): BatonError {
  return new BatonError('usage', message);
}
