import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { call, httpError, type StandIn, startStandIn } from '#models/stand-in';
import { Desk } from './support/desk.js';

const desk = new Desk();
let model: StandIn;
let onHang: (call: { aborted: Promise<void> }) => void;
const hangingCall = () => new Promise<{ aborted: Promise<void> }>((resolve) => (onHang = resolve));

const scripts = {
  echo: (r) => r.users.join(' + '),
  boss: (r) => (r.turn ? r.results[0].output : call('delegate', { agent: 'echo', prompt: r.prompt })),
  broken: () => httpError(400, 'No such model.'),
  hanging: (r) => (onHang({ aborted: r.aborted }), new Promise(() => {})),
  clerk: (r) => [call('AskUser', { question: 'Which order?' }), call('refund', { order: r.last })][r.turn] ?? r.last,
};
const fields = { boss: { targets: ['echo'] }, clerk: { tools: ['AskUser', 'refund'], approve: ['refund'] } };

beforeAll(async () => {
  model = await startStandIn((request) => scripts[request.model](request));
  for (const name of Object.keys(scripts)) {
    desk.write({ [`agents/${name}/agent.json`]: { description: name, model: name, ...fields[name] } });
  }
  const params = { copies: { type: 'int', default: 1 }, code: { type: 'string', default: '' } };
  const nodes = { only: { agent: 'echo', input: '$task $params.copies $params.code', onComplete: '$return' } };
  desk.write({
    'baton.json': { toolModules: ['./tools.mjs'] },
    'tools.mjs': `export default [{ name: 'refund', description: 'Refunds.', parameters: { type: 'object' }, run: () => 'refunded' }]`,
    'teams/desk/team.json': { description: 'desk', lead: 'echo' },
    'teams/twin/team.json': { description: 'twin', lead: 'echo' },
    'flows/print/flow.json': { description: 'print', entry: 'only', params, nodes },
    'flows/twin/flow.json': { description: 'twin', entry: 'only', params, nodes },
  });
  await desk.start(['dev'], { OPENAI_BASE_URL: model.url }).says(/Console:/);
});

afterAll(async () => {
  await desk.clear();
  await model.close();
  expect(model.faults).toEqual([]);
});

const json = async (...args: string[]) => JSON.parse((await desk.baton([...args, '--json'])).stdout);

describe('baton run', () => {
  test('in a pipe, the answer alone is on stdout and plain lines are on stderr', async () => {
    const { status, stdout, stderr } = await desk.baton(['run', 'boss', 'Hello']);
    expect({ status, stdout }).toEqual({ status: 0, stdout: 'Hello\n' });
    expect(stderr).toMatch(
      /^boss started\n {2}echo \(delegate\) started\n {2}echo \(delegate\) completed in .* tokens\n/m,
    );
    expect(stderr).not.toContain('\x1b');
  });

  test('stdin is the input, and reaches stdout unchanged', async () => {
    const input = 'a,b\r\né,🙂\n';
    expect(await desk.baton(['run', 'echo', '-q'], { input })).toEqual({ status: 0, stdout: input, stderr: '' });
  });

  test('a reader of the progress that leaves does not end the command', async () => {
    const run = desk.start(['run', 'boss', 'Hello']);
    run.child.stderr.destroy();
    expect(await run.ended).toMatchObject({ status: 0, stdout: 'Hello\n' });
  });

  test('a terminal gets the tree, and none of the control characters in an answer', async () => {
    const terminal =
      'for (const stream of [process.stdout, process.stderr]) Object.assign(stream, { isTTY: true, hasColors: () => false })';
    const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(terminal)}`;
    const { stdout, stderr } = await desk.baton(['run', 'boss', 'A\x1b]0;title\x07B'], { NODE_OPTIONS, TERM: 'xterm' });
    expect(stdout).toBe('AB\n');
    expect(stderr).toMatch(/✓ boss {2}[\d,]+ tokens · .*s\n└─ ✓ echo {2}delegate · \d+ tokens/);
  });

  test('--session goes on, with or without the name', async () => {
    const { session } = await json('run', 'echo', 'one');
    expect((await desk.baton(['run', '--session', session, 'two'])).stdout).toBe('one + two\n');
    expect((await json('run', 'echo', 'three', '--session', session)).output).toBe('one + two + three');
  });

  test('a name may be a team, a member or a flow, whose params get their declared types', async () => {
    expect((await desk.baton(['run', 'desk', 'one'])).stdout).toBe('one\n');
    expect((await desk.baton(['run', 'desk/echo', 'two'])).stdout).toBe('one + two\n');
    expect((await desk.baton(['run', 'print', 'go', '-p', 'copies=3', '-p', 'code=42'])).stdout).toBe('go 3 42\n');
    expect((await desk.baton(['run', 'flow:twin', 'go'])).stdout).toMatch(/^go 1/);
  });

  test.each([
    [['run', 'broken', 'x'], /error \(model_error\).*No such model/],
    [['run', 'boss', 'x', '--max-turns', '1'], /budget_exceeded/],
    [['run', 'nobody', 'x'], /You can run: .*boss/],
    [['run', 'twin', 'x'], /team:twin.*flow:twin/],
    [['run', 'echo'], /There is no input/],
    [['cancel', 'no-such-run'], /no-such-run/],
  ])('%j exits 1 and says why', async (args, why) => {
    expect(await desk.baton(args)).toEqual({ status: 1, stdout: '', stderr: expect.stringMatching(why) });
  });

  test('questions and approvals are answered from stdin', async () => {
    const run = desk.start(['run', 'clerk', 'Refund me.']);
    await run.says(/clerk asks: Which order\?/);
    run.child.stdin.write('1042\n');
    await run.says(/clerk wants to call refund with [^]*1042/);
    run.child.stdin.write('perhaps\nyes\n');
    expect(await run.ended).toMatchObject({ status: 0, stdout: 'refunded\n' });

    const refused = await desk.baton(['run', 'clerk', 'Refund me.'], { input: '1042\nno, it is too late\n' });
    expect(refused.stdout).toContain('it is too late');
  });

  test('Ctrl-C cancels the run and its model call', async () => {
    const called = hangingCall();
    const run = desk.start(['run', 'hanging', 'x', '--json']);
    const { aborted } = await called;
    const { status, stdout } = await run.stop('SIGINT');
    expect([status, JSON.parse(stdout).status]).toEqual([130, 'cancelled']);
    await aborted;
  });
});

test('runs lists an open run, and cancel stops it', async () => {
  const called = hangingCall();
  const run = desk.start(['run', 'hanging', 'x']);
  await called;
  const [{ id }, ...others] = await json('runs', '--status', 'running');
  expect(others).toEqual([]);
  expect((await desk.baton(['runs', '-n', '1'])).stdout).toMatch(new RegExp(`^ID .*\n${id} +running +hanging .*\n$`));
  expect((await desk.baton(['cancel', id])).stdout).toBe(`Run ${id} is cancelled.\n`);
  expect((await run.ended).status).toBe(1);
});

test('a key works from keys create until keys delete', async () => {
  const BATON_KEY = (
    await desk.baton(['keys', 'create', 'app', '--role', 'sales', '--expires-in', '1h'])
  ).stdout.trim();
  const [key] = await json('keys');
  expect(key).toMatchObject({ user: 'app', roles: ['sales'], expiresAt: expect.any(String) });
  expect((await desk.baton(['run', 'print', 'go', '-p', 'code=42'], { BATON_KEY })).stdout).toBe('go 1 42\n');
  await desk.baton(['keys', 'delete', key.id]);
  expect((await desk.baton(['runs'], { BATON_KEY })).stderr).toContain('Check BATON_KEY.');
});
