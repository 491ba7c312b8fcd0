import { call } from '#models/stand-in';
import { bulletsIn, customerIn, daysLateIn, type Part } from './lines.js';

const MISSING = 'The letters do not say how late the orders will be.';

export const CUSTOMER_LETTERS: Record<string, Part> = {
  planner: ({ prompt }) => {
    const customers = bulletsIn(prompt);
    return call('FlowReport', { output: `${customers.length} letters are needed.`, slots: { customers } });
  },
  writer: ({ prompt }) => {
    const item = prompt.slice(prompt.indexOf(' for ') + ' for '.length);
    const remedy = item.slice(item.indexOf(':') + 2);
    return `Dear ${customerIn(item)}, we are sorry that your order is delayed.\nTo make up for it, you will get ${remedy}.`;
  },
  editor: ({ prompt }) => {
    const letters = prompt.split('# Letters\n').at(-1) ?? '';
    if (!letters.trim()) return undefined;
    return prompt.includes(MISSING)
      ? letters.replaceAll('is delayed', `will be ${daysLateIn(prompt)} days late`)
      : letters;
  },
  reviewer: ({ prompt }) =>
    prompt.includes('is delayed')
      ? call('FlowReport', { verdict: 'revise', output: MISSING })
      : call('FlowReport', { verdict: 'approve', output: prompt }),
};
