import type { Result } from '#core/api/common';
import { call } from '#models/stand-in';
import { asBullets, euros, type Part, shipmentIn } from './lines.js';

interface Order {
  customer: string;
  euros: number;
  neededInDays: number;
}

const QUESTIONS = {
  tracking: 'Where is it, and how late will it be?',
  orders: 'Which orders wait for it?',
  warehouse: 'What can we lend in its place?',
};

const operations: Part = ({ last, results, inbox, received }) => {
  const failure = [...results, ...inbox].find((result) => result.error)?.error;
  if (failure) return `I cannot go on: ${failure.message}`;

  const [news] = inbox;
  if (news?.type === 'result' && news.target === 'customer-letters') {
    const letters = news.output.split('\n\n');
    const remedies = received.at(-2)?.output;
    return `${remedies}\n\n${letters.length} letters have passed review and are ready to send. The first:\n\n${letters[0]}`;
  }
  if (news?.type === 'result') return call('FlowTrigger', { flow: 'customer-letters', prompt: news.output });
  if (results[0]?.status === 'started') return 'The letters are being written.';
  if (results[0]?.status === 'queued') return 'Customer care is choosing the remedies.';
  if (results.length > 0) {
    const findings = (results as Result[]).map(({ output }) => output);
    if (!findings[0]?.includes('days late')) return findings[0];
    return call('Mail', { address: 'customer-care', delivery: 'queue', message: findings.join('\n') });
  }
  const shipment = shipmentIn(last);
  if (!shipment) return undefined;
  return Object.entries(QUESTIONS).map(([agent, question]) =>
    call('delegate', { agent, prompt: `Shipment ${shipment} is late. ${question}` }),
  );
};

/** Calls one tool, and puts what it gives into words. */
function specialist<Found>(tool: string, tell: (found: Found, shipment: string) => string): Part {
  return ({ users, results: [found] }) => {
    const shipment = shipmentIn(users.at(-1) ?? '');
    if (!shipment) return undefined;
    if (!found) return call(tool, { shipment });
    return found.error?.message ?? tell(found, shipment);
  };
}

export const OPERATIONS: Record<string, Part> = {
  operations,
  tracking: specialist<Record<string, string>>(
    'track_shipment',
    ({ product, heldAt, cause, daysLate }, shipment) =>
      `${shipment} (${product}s) is held at ${heldAt} by ${cause}, and will be ${daysLate} days late.`,
  ),
  orders: specialist<Order[]>('list_orders', (orders) =>
    asBullets(orders.map((order) => `${order.customer}: ${euros(order.euros)}, needed in ${order.neededInDays} days`)),
  ),
  warehouse: specialist<{ loanUnits: number }>('check_stock', ({ loanUnits }) => `We can lend ${loanUnits} for now.`),
};
