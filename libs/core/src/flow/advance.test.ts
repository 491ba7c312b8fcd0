import { describe, expect, test } from '@jest/globals';
import { each, flow, items, node, on, Simulation } from '../../../../test/support/flow-simulation.js';

const boom = new Error('boom');

describe('inputs', () => {
  test('carry the task, params and earlier values', () => {
    const document = flow(
      { a: node('$task/$params.depth', 'b'), b: node('$a.output $a.verdict $a.slots.x [$a.slots.list]', '$return') },
      { params: { depth: { type: 'int' } } },
    );
    const run = new Simulation(document, 'go', { depth: 2 });
    run.finish('a', { verdict: 'fine', slots: { x: 'X', list: ['1', '2'] } }).finish('b');
    expect(run.output).toBe('go/2 fine X [1\n2]');
  });

  test('are filled in one pass', () => {
    const hostile = '$task $a.output $& $1 {{item}}';
    const document = flow({ a: node('$task', each('b')), b: node('{{item}}|$a.output', '$return') });
    expect(new Simulation(document, hostile).run(() => items(hostile)).output).toBe(`${hostile}|${hostile}`);
  });

  test('keep text that only resembles a reference', () => {
    const text = '$5, $5.00, $HOME, $tasks, $$, {{name}}, $a.outputs';
    expect(new Simulation(flow({ a: node(text, '$return') })).run().output).toBe(text);
  });

  test.each(['审批', 'first step', 'v1.2', 'a-b', '(a|b)', '__proto__', 'task', '7'])('may name the node %s', (id) => {
    const document = flow({ [id]: node('x', 'z'), z: node(`见$${id}.output的$task。`, '$return') });
    expect(new Simulation(document, 'T').run().output).toBe('见x的T。');
  });

  test('give a placeholder for what has no value', () => {
    const run = new Simulation(flow({ a: node('$b.output', 'b'), b: node('$a.slots.constructor', '$return') })).run();
    expect(run.started.map(({ input }) => input)).toEqual(['(b has not run)', '(a gave no constructor)']);
  });

  test('default to the task, and a node without a route returns', () => {
    expect(new Simulation(flow({ a: { agent: 'echo' } }), 'go').run().output).toBe('go');
  });
});

describe('switches', () => {
  const judged = (fallback?: string) =>
    new Simulation(
      flow({ a: node('', on('a', { Pass: 'b' }, fallback)), b: node('b', '$return'), c: node('c', '$return') }),
    );

  test('match ignoring case, never by substring', () => {
    expect(judged('c').finish('a', { verdict: 'PASS' }).running).toEqual(['b']);
    expect(judged('c').finish('a', { verdict: 'no pass' }).running).toEqual(['c']);
    expect(judged().finish('a', { verdict: 'constructor' }).error?.code).toBe('no_verdict');
  });

  test('nest, and read the slots of earlier nodes', () => {
    const bySize = { switch: '$a.slots.size', cases: { big: 'c', small: '$return' } };
    const run = new Simulation(
      flow({ a: node('', 'b'), b: node('', on('b', { ok: bySize })), c: node('', '$return') }),
    );
    expect(run.started[0]?.contract.choices).toEqual({ size: { cases: ['big', 'small'], hasDefault: false } });
    expect(run.finish('a', { slots: { size: 'Big' } }).finish('b', { verdict: 'ok' }).running).toEqual(['c']);
  });

  test('may take an edge maxLoop times, and no more', () => {
    const nodes = { write: node('', 'review'), review: node('', on('review', { again: 'write', ok: '$return' })) };
    const stuck = new Simulation(flow(nodes, { maxLoop: 3 })).run(() => ({ verdict: 'again' }));
    expect([stuck.error?.code, stuck.inputsOf('review').length]).toEqual(['loop_limit', 3]);
    expect(new Simulation(flow(nodes)).run(() => ({ verdict: 'again' })).inputsOf('review')).toHaveLength(10);
  });
});

describe('onError', () => {
  test('stop fails the flow with the code of the step, and later ends are ignored', () => {
    const run = new Simulation(flow({ s: node('', { parallel: ['a', 'b'] }), a: { agent: 'x' }, b: { agent: 'x' } }));
    run.finish('s').finish('a', boom);
    expect(run.error).toEqual({ code: 'model_error', message: 'Step "a" failed: boom' });
    expect(run.advance({ step: 2, report: { output: 'late' } })).toEqual([]);
  });

  test('resume goes on with empty values, an empty list and the default case', () => {
    const resume = { onError: 'resume' } as const;
    const document = flow({
      a: node('', on('a', { ok: '$return' }, 'plan'), resume),
      plan: node('', each('dig'), resume),
      dig: node('{{item}}', 'end'),
      end: node('[$a.output$a.verdict$plan.slots.items$dig.all.output]', '$return'),
    });
    expect(new Simulation(document).finish('a', boom).finish('plan', boom).finish('end').output).toBe('[]');
  });

  test('restart tries maxRetries more times on each visit', () => {
    const document = flow({ a: node('', on('a', { again: 'a' }, '$return'), { onError: 'restart', maxRetries: 1 }) });
    const run = new Simulation(document).finish('a', boom).finish('a', { verdict: 'again' }).finish('a', boom);
    expect(run.running).toEqual(['a']);
    expect(run.finish('a', boom).error?.code).toBe('model_error');
  });

  test('an end that comes twice counts once', () => {
    const run = new Simulation(flow({ a: node('', 'b'), b: node('', '$return') })).finish('a');
    expect(run.advance(run.ends[0]!)).toEqual([]);
  });
});

describe('onFail', () => {
  test('collect skips the rest of the branch, and leaves a note in its place', () => {
    const document = flow({
      s: node('', { parallel: ['a1', 'b'], onFail: 'collect' }),
      a1: node('', 'a2'),
      a2: node('', on('a2', { bad: 'alarm', ok: 'end' })),
      alarm: node('', '$return'),
      b: node('B', 'end'),
      end: node('$a2.output|$b.output', '$return'),
    });
    const run = new Simulation(document).finish('s').finish('a1', boom).finish('b').finish('end');
    expect(run.output).toBe('[model_error] Step "a1" failed: boom|B');
  });

  const collected = flow({
    plan: node('', { parallel: { slots: 'items', template: 'dig', onFail: 'collect' } }),
    dig: node('{{item}}', 'end'),
    end: node('$dig.all.output', '$return'),
  });

  test('collect keeps a failed item in its place, also if it is the only one', () => {
    const run = new Simulation(collected).finish('plan', items('x', 'y')).finish('dig#2').finish('dig#1', boom);
    expect(run.run().output).toBe('[model_error] Step "dig" (item 1) failed: boom\n\ny');
    expect(new Simulation(collected).finish('plan', items('x')).finish('dig#1', boom).running).toEqual(['end']);
  });

  test.each([[[]], [['x']], [['x', 'y']]])('collect does not cover the node where %j meet', (list) => {
    const run = new Simulation(collected).run((start) => (start.node === 'end' ? boom : items(...list)));
    expect(run.error?.code).toBe('model_error');
  });

  test('an abort inside a collected branch stops only its own siblings', () => {
    const document = flow(
      {
        s: node('', { parallel: ['b', 'plan'], onFail: 'collect' }),
        plan: node('', each('dig')),
        dig: node('{{item}}', 'sum'),
        sum: node('$dig.all.output', 'end'),
        b: node('B', 'end'),
        end: node('$sum.output|$b.output', '$return'),
      },
      { maxFanout: 3 },
    );
    const run = new Simulation(document)
      .finish('s')
      .finish('plan', items('1', '2', '3'))
      .finish('dig#1', boom);
    expect([run.running, run.commands.at(-1)]).toEqual([['b'], { type: 'stop', step: 4 }]);
    expect(run.advance({ step: 4, report: { output: 'late' } })).toEqual([]);
    expect(run.finish('b').finish('end').output).toBe('[model_error] Step "dig" (item 1) failed: boom|B');
  });
});
