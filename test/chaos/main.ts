// `npm run chaos` and `npm run soak`. See docs/durability.md.
import { Command } from 'commander';
import { findRedisServer } from '../../dist/apps/cli/src/redis/find-redis.js';
import { EVERY_SERVICE } from '../support/stack.js';
import { runChaos } from './chaos.js';
import { runSoak } from './soak.js';

const MOST_SHOWN = 20;
const say = (line: string) => console.error(line);

function report({ findings, ...figures }: { findings: Record<string, string[]> }) {
  console.log(figures);
  for (const [kind, found] of Object.entries(findings)) {
    console.log([`${kind}: ${found.length}`, ...found.slice(0, MOST_SHOWN)].join('\n  '));
  }
  // Calls that the scripted model never answers would keep the process alive.
  process.exit(Object.values(findings).some((found) => found.length > 0) ? 1 : 0);
}

// An exit, unlike a signal, takes the stack's processes along.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

const program = new Command().hook('preAction', async () => {
  const { command, env } = await findRedisServer();
  Object.assign(process.env, env, { REDIS_SERVER: command });
});

const loadCommand = (name: string) =>
  program
    .command(name)
    .option('--seed <text>', 'fixes the order of runs and faults', '1')
    .option('--clients <count>', 'how many start runs at the same time', Number, 64)
    .option('--tenants <count>', 'how many tenants they belong to', Number, 6);

loadCommand('chaos')
  .option('--runs <count>', 'how many runs to start', Number, 10_000)
  .option('--faults <count>', 'how many faults to spread over them', Number, 200)
  .option('--lease-ms <ms>', 'BATON_LEASE_MS; a fault lasts for up to twice this', Number, 2000)
  .action(async (plan) =>
    report(await runChaos({ ...plan, services: [...EVERY_SERVICE, 'coordinator', 'worker'], say })),
  );

loadCommand('soak')
  .option('--minutes <count>', 'how long to keep the load up', Number, 10)
  .option('--rate <count>', 'starts a second; the machine has to keep up with it', Number, 20)
  .action(async (plan) => report(await runSoak({ ...plan, say })));

await program.parseAsync();
