// The wholesaler's systems. Here they read a file of made-up records; yours would call an ERP or a carrier's API.
import { readFile } from 'node:fs/promises';

/** @returns {import('baton-agents/tools').Tool<{ shipment: string }>} */
function lookUp(name, description, pick) {
  return {
    name,
    description,
    parameters: {
      type: 'object',
      properties: { shipment: { type: 'string', description: "The shipment's number, such as SH-2041." } },
      required: ['shipment'],
    },
    readOnly: true,
    async run({ shipment }) {
      const records = JSON.parse(await readFile(new URL('records.json', import.meta.url), 'utf8'));
      if (Object.hasOwn(records, shipment)) return pick(records[shipment]);
      throw new Error(`There is no shipment ${shipment}. The late ones are ${Object.keys(records).join(' and ')}.`);
    },
  };
}

export default [
  lookUp('track_shipment', 'Where a shipment is, why, and how late it will be.', ({ shipment }) => shipment),
  lookUp('list_orders', "The customers' orders that wait for a shipment.", ({ orders }) => orders),
  lookUp('check_stock', "How many units of a shipment's product are free to lend.", ({ loanUnits }) => ({ loanUnits })),
];
