import { call, type ScriptedRequest } from '#models/stand-in';
import { count } from '../../terminal/text.js';
import {
  asBullets,
  bulletsIn,
  customerIn,
  daysLateIn,
  euros,
  eurosIn,
  numberIn,
  type Part,
  shipmentIn,
} from './lines.js';

const RANK = 'Rank these orders, the most urgent first:';

/** A member's session lasts, so only what has happened since its latest mail belongs to the task at hand. */
function taskOf({ received, body }: ScriptedRequest): { mail: string; answers: string[] } {
  const mail = received.findLast(({ type }) => type === 'mail');
  const start = body.messages.findLastIndex(({ content }) => mail && content?.includes(`"id":"${mail.id}"`));
  const answers = body.messages
    .slice(start + 1)
    .filter(({ role, content }) => role !== 'assistant' && content?.startsWith('{'))
    .flatMap(({ content }) => (JSON.parse(content ?? '') as { output?: string }).output ?? []);
  return { mail: mail?.message ?? '', answers };
}

const lead: Part = (request) => {
  const { prompt, results, inbox } = request;
  if (prompt.startsWith(RANK)) {
    const urgency = (order: string): number => numberIn(order, /needed in (\d+)/);
    return asBullets(bulletsIn(prompt).sort((a, b) => urgency(a) - urgency(b)));
  }
  const { mail, answers } = taskOf(request);
  const isClientInput = inbox.length === 0 && results.length === 0;
  if (isClientInput || bulletsIn(mail).length === 0) return undefined;
  if (inbox.some(({ type }) => type === 'mail')) {
    const question = `What may we offer for a delivery that is ${daysLateIn(mail)} days late?`;
    return [
      call('Mail', { address: 'policy', delivery: 'ask', message: question }),
      call('SubTask', { description: 'rank the orders', prompt: `${RANK}\n${asBullets(bulletsIn(mail))}` }),
    ];
  }

  const rule = answers.find((answer) => answer.includes('%'));
  const ranking = answers.find((answer) => answer.includes('needed in'));
  if (!rule || !ranking) return 'I am waiting for the policy and the ranking.';
  const remedies = remediesFor(mail, rule, ranking);
  const isDecided = results.some(({ status }) => status === 'queued') || answers.join().includes('credit note');
  if (isDecided) return remedies;
  return [
    call('Mail', { address: 'hotline', delivery: 'immediate', message: remedies }),
    call('Mail', { address: 'billing', delivery: 'queue', message: remedies }),
    call('Memory', { action: 'write', key: shipmentIn(mail), value: remedies }),
  ];
};

function remediesFor(findings: string, rule: string, ranking: string): string {
  const loans = numberIn(findings, /lend (\d+)/);
  const share = numberIn(rule, /(\d+)%/) / 100;
  const remedies = bulletsIn(ranking).map(
    (order, rank) =>
      `${customerIn(order)}: ${rank < loans ? 'a loan unit tomorrow and ' : ''}a credit of ${euros(eurosIn(order) * share)}`,
  );
  return `${findings.split('\n')[0]}\n${asBullets(remedies)}`;
}

export const CUSTOMER_CARE: Record<string, Part> = {
  'care-lead': lead,
  policy: (request) => {
    const daysLate = daysLateIn(taskOf(request).mail);
    if (!daysLate) return undefined;
    if (request.results.length === 0) return call('Skill', { name: 'compensation' });
    const rules = request.last.match(/From \d+ days? late[^.]*\./g);
    return rules?.findLast((rule) => daysLateIn(rule) <= daysLate);
  },
  billing: ({ inbox: [mail] }) => {
    const credits = bulletsIn(mail?.message ?? '').map(eurosIn);
    if (credits.length === 0) return undefined;
    return `I have prepared ${count(credits.length, 'credit note')}, for ${euros(credits.reduce((a, b) => a + b))} in all.`;
  },
  hotline: ({ inbox: [mail] }) => {
    const customers = bulletsIn(mail?.message ?? '').map(customerIn);
    return customers.length > 0 ? `I am ready for calls from ${customers.join(', ')}.` : undefined;
  },
};
