// `npm run bench`. See docs/performance.md.
import { writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Argument, Command, Option } from 'commander';
import { chart } from './chart.js';
import { Lab } from './harness/lab.js';
import { type Row, table } from './harness/table.js';
import { backlog, idle, openRuns, scaleOut } from './scenarios/capacity.js';
import { CONTESTANTS, race, standingRow } from './scenarios/fan-out.js';
import { flows, mail } from './scenarios/hand-offs.js';
import { interfaces, lists } from './scenarios/interfaces.js';
import { catalogs, listeners, transcripts, widths } from './scenarios/sizes.js';

interface Options {
  with: (keyof typeof CONTESTANTS | 'all')[];
  scale: number;
  chart?: string;
  profile?: string;
}

async function fanOut(lab: Lab, options: Options): Promise<Row[]> {
  const names = Object.keys(CONTESTANTS) as (keyof typeof CONTESTANTS)[];
  const standings = await race(
    lab,
    names.filter((name) => options.with.includes(name) || options.with.includes('all')),
  );
  if (options.chart) writeFileSync(options.chart, chart(standings));
  return standings.map(standingRow);
}

const SCENARIOS: Record<string, (lab: Lab, options: Options) => Promise<Row[]>> = {
  'fan-out': fanOut,
  'open-runs': openRuns,
  backlog,
  'scale-out': scaleOut,
  idle,
  widths,
  transcripts,
  catalogs,
  listeners,
  mail,
  flows,
  interfaces,
  lists,
};

async function main(chosen: string[], options: Options): Promise<void> {
  console.log(`Node ${process.versions.node}, ${os.availableParallelism()} cores of ${os.cpus()[0]?.model}`);
  for (const [name, scenario] of Object.entries(SCENARIOS)) {
    if (!chosen.includes(name) && !chosen.includes('all')) continue;
    const lab = new Lab(options.scale, options.profile && path.resolve(options.profile));
    console.log(`\n## ${name}\n\n${table(await scenario(lab, options))}`);
    await lab.close();
  }
}

// An exit, unlike a signal, takes the lab's processes along.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

await new Command('npm run bench --')
  .addArgument(new Argument('[scenarios...]').choices([...Object.keys(SCENARIOS), 'all']).default(['fan-out']))
  .addOption(
    new Option('--with <contestants...>', 'who takes part in fan-out; the peers need `npm ci --prefix bench`')
      .choices([...Object.keys(CONTESTANTS), 'all'])
      .default(['baton', 'floor']),
  )
  .option('--scale <factor>', 'shrinks the amounts, for a quick look', Number, 1)
  .option('--chart <file>', 'draws fan-out as SVG')
  .option('--profile <folder>', "saves CPU profiles of Baton's processes")
  .action(main)
  .parseAsync();
process.exit(0);
