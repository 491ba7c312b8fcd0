import { describe, expect, test } from '@jest/globals';
import { each, flow, items, node, on, Simulation } from '../../../../test/support/flow-simulation.js';

const ok = { verdict: 'ok' };
const again = { verdict: 'again' };
const end = node('', '$return');

describe('fixed branches', () => {
  test('meet once, however long each is', () => {
    const nodes = { s: node('', { parallel: ['a', 'b1', 'end'] }), a: node('', 'end'), b1: node('', 'b2') };
    const run = new Simulation(flow({ ...nodes, b2: node('', 'end'), end })).finish('s');
    expect(run.finish('a').finish('b1').running).toEqual(['b2']);
    expect(run.finish('b2').running).toEqual(['end']);
  });

  test('do not wait for one that has turned away', () => {
    const document = flow({
      s: node('', { parallel: ['a', 'b'] }),
      a: node('', on('a', { ok: 'join' }, 'aside')),
      b: node('', 'join'),
      join: node('joined', '$return'),
      aside: node('aside', '$return'),
    });
    const run = new Simulation(document).finish('s').finish('b').finish('a');
    expect(run.running.sort()).toEqual(['aside', 'join']);
    expect(run.finish('join').finish('aside').output).toBe('aside\n\njoined');
  });

  test('wait for one that is in a loop of its own, also inside a larger loop', () => {
    const document = flow({
      s: node('', { parallel: ['b', 'write'] }),
      write: node('', on('write', { again: 'fix', ok: 'join' })),
      fix: node('', 'write'),
      b: node('', 'join'),
      join: node('', on('join', { again: 's', ok: '$return' })),
    });
    const run = new Simulation(document);
    for (const verdict of [again, ok]) {
      expect(run.finish('s').finish('write', again).finish('b').running).toEqual(['fix']);
      run.finish('fix').finish('write', ok).finish('join', verdict);
    }
    expect([run.output, run.inputsOf('join').length]).toEqual(['', 2]);
  });

  test('run together when their join may send work back into one of them', () => {
    const document = flow({
      s: node('', { parallel: ['front', 'prepare'] }),
      prepare: node('', 'back'),
      front: node('', 'review'),
      back: node('', 'review'),
      review: node(
        '',
        on('review', { front: 'front', back: 'back', both: { parallel: ['front', 'back'] } }, '$return'),
      ),
    });
    const run = new Simulation(document).finish('s').finish('prepare');
    expect(run.running).toEqual(['front', 'back']);
    run.finish('front').finish('back').finish('review', { verdict: 'back' }).finish('back');
    expect(run.finish('review', { verdict: 'both' }).running).toEqual(['front', 'back']);
    expect(run.finish('back').finish('front').running).toEqual(['review']);
  });

  test('may meet at the head of their loop', () => {
    const document = flow({
      hub: node('', on('hub', { again: { parallel: ['a', 'b1'] }, ok: '$return' })),
      a: node('', 'hub'),
      b1: node('', 'b2'),
      b2: node('', 'hub'),
    });
    const run = new Simulation(document).finish('hub', again).finish('a').finish('b1');
    expect(run.running).toEqual(['b2']);
    expect(run.finish('b2').running).toEqual(['hub']);
  });

  test('go round again before going on, if one of them asks for that', () => {
    const review = (id: string) => node('', on(id, { again: 'write', ok: 'end' }));
    const run = new Simulation(
      flow({ write: node('', { parallel: ['a', 'b'] }), a: review('a'), b: review('b'), end }),
    );
    expect(run.finish('write').finish('a', again).finish('b', ok).running).toEqual(['write']);
    run.run(() => ok);
    expect([run.inputsOf('write').length, run.inputsOf('end').length]).toEqual([2, 1]);
  });
});

describe('a fan-out', () => {
  const simple = { plan: node('', each('dig')), dig: node('{{index}}/{{len}} {{item}}', 'sum') };
  const sum = node('<$dig.all.output>', '$return');
  const many = (count: number) => items(...Array.from({ length: count }, String));

  test('runs maxFanout items at a time, and gathers them in order', () => {
    const run = new Simulation(flow({ ...simple, sum }, { maxFanout: 2 })).finish('plan', items('x', 'y', 'x'));
    expect(run.running).toEqual(['dig#1', 'dig#2']);
    expect(run.finish('dig#2').finish('dig#3').finish('dig#1').finish('sum').output).toBe('<1/3 x\n\n2/3 y\n\n3/3 x>');
  });

  test('takes 1,000 items, whatever maxLoop is, and refuses more', () => {
    const document = flow({ ...simple, sum }, { maxLoop: 1 });
    const run = new Simulation(document).finish('plan', many(1000)).run();
    expect([run.output?.split('\n\n').length, run.mostOpen]).toEqual([1000, 4]);
    expect(new Simulation(document).finish('plan', many(1001)).error?.code).toBe('too_many_items');
  });

  test('fails without its list', () => {
    expect(new Simulation(flow({ ...simple, sum })).finish('plan').error?.code).toBe('no_verdict');
  });

  test('shows only its latest round, even if that is empty', () => {
    const run = new Simulation(
      flow({ ...simple, sum: node('<$dig.all.output>', on('sum', { again: 'plan' }, '$return')) }),
    );
    run.finish('plan', items('x')).finish('dig#1').finish('sum', again).finish('plan', items()).finish('sum');
    expect(run.inputsOf('sum')).toEqual(['<1/1 x>', '<>']);
  });

  test('meets at the next node, unless that works on one item', () => {
    const visits = (input: string, last: string) =>
      new Simulation(flow({ ...simple, sum: node(input, 'last'), last: node(last, '$return') }))
        .finish('plan', items('x', 'y'))
        .run()
        .inputsOf('sum');
    expect(visits('$task', '$dig.all.output')).toEqual(['task']);
    expect(visits('$dig.output', '$sum.output')).toEqual(['2/2 y']);
    expect(visits('$dig.output', '$dig.all.output')).toEqual(['1/2 x', '2/2 y']);
    expect(visits('{{item}}', '$sum.all.output')).toEqual(['x', 'y']);
  });

  test('gives each instance its own review loop, values and loop count', () => {
    const nodes = {
      plan: node('', each('dig', 'collect')),
      dig: node('{{item}}:$review.verdict', 'review'),
      review: node('$dig.output', on('review', { again: 'dig', ok: 'sum' })),
      sum,
    };
    const run = new Simulation(flow(nodes, { maxLoop: 2, maxFanout: 1 })).finish('plan', items('x', 'y', 'z'));
    run.run(({ input }) => (input === 'x:again' || input.startsWith('z') ? ok : again));
    expect(run.output).toMatch(/^<x:again\n\n\[loop_limit\] .*\n\nz:\(review has not run\)>$/);
  });

  test('nests, with each level gathering its own', () => {
    const document = flow({
      plan: node('', each('chapter')),
      chapter: node('{{item}}', each('section')),
      section: node('$chapter.output.{{item}}', 'bind'),
      bind: node('($section.all.output)', 'book'),
      book: node('$bind.all.output|$section.all.output', '$return'),
    });
    const lists: Record<string, string[]> = { '': ['A', 'B', 'C'], A: ['1', '2'], C: ['3'] };
    const run = new Simulation(document).run(
      ({ input }) => items(...(lists[input] ?? [])),
      (count) => count - 1,
    );
    expect(run.output?.replaceAll('\n\n', ' ')).toBe('(A.1 A.2) () (C.3)|A.1 A.2 C.3');
  });

  test('returns every output in item order if its template returns', () => {
    const run = new Simulation(flow({ plan: simple.plan, dig: node('{{item}}', '$return') }));
    expect(run.finish('plan', items('x', 'y')).finish('dig#2').finish('dig#1').output).toBe('x\n\ny');
  });

  test('may share its template with another', () => {
    const s = node('', { parallel: ['p', 'q'] });
    const run = new Simulation(flow({ s, p: simple.plan, q: simple.plan, dig: node('{{item}}', 'sum'), sum }));
    expect(run.finish('s').finish('q', items('y')).finish('dig#1').finish('p', items('x')).run().output).toBe(
      '<x\n\ny>',
    );
  });

  test('may go back to its planner', () => {
    const plan = node('$dig.all.output', on('plan', { again: each('dig'), ok: '$return' }));
    const run = new Simulation(flow({ plan, dig: node('{{item}}', 'plan') }));
    run
      .finish('plan', { ...again, ...items('x', 'y') })
      .finish('dig#1')
      .finish('dig#2');
    expect(run.finish('plan', ok).output).toBe('x\n\ny');
  });
});
