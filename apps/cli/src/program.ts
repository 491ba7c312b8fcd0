// The commands and their options. Each command's code is imported only when it runs, which keeps the start quick.
import { Argument, Command, Option } from 'commander';
import { names, pairs, positiveInteger, seconds } from './arguments.js';
import { VERSION } from '#service/version';
import { SERVICES } from './services.js';
import { preloadValidator } from './preload-validator.js';

export const program = new Command('baton')
  .description('A runtime in which AI agents hand work to each other, and nothing gets lost.')
  .version(VERSION)
  .showHelpAfterError('Add --help to see how to use it.');

program.commandsGroup('Get started:');

program
  .command('demo')
  .description('run the bundled example, and stay up for exploring; needs no API key')
  .option('--live', 'use the model that BATON_MODEL names, instead of a scripted stand-in')
  .option('--exit', 'stop after the example')
  .action(async (options) => (await import('./commands/demo.js')).demo(options));

program
  .command('init')
  .description('write a small workspace to start from')
  .argument('[dir]', 'where to write it', '.')
  .action(async (directory) => (await import('./commands/init.js')).init(directory));

program
  .command('dev')
  .description('run everything in one process, and publish a workspace as you edit it')
  .argument('[dir]', 'the workspace', '.')
  .addHelpText(
    'after',
    `
Environment:
  BATON_MODEL, OPENAI_API_KEY, OPENAI_BASE_URL  the model of agents that name none
  BATON_PORT  default 7400, or a free one if that is taken
  BATON_DATA  where runs and the key are kept; default .baton
  REDIS_URL   a Redis to use instead of a private one`,
  )
  .action(async (directory) => (await import('./commands/dev.js')).dev(directory));

program.commandsGroup('Work with runs:');

program
  .command('run')
  .description('start a run, show its tree, and print its answer')
  .argument('[name]', 'an agent, a team, team/agent or a flow')
  .argument('[input]', 'the message; without it, or with -, it is read from stdin')
  .option('-s, --session <id>', 'go on with this session; the name may then be left out')
  .option('-p, --param <name=value>', "one of a flow's params; repeat it for more", pairs)
  .option('--debug', 'use the drafts instead of what is published')
  .option('--space <name>', 'use a separate instance of every team')
  .addOption(new Option('--delivery <how>', 'how a busy session gets the input').choices(['immediate', 'queue', 'ask']))
  .option('--max-turns <count>', 'fail the run after this many model calls', positiveInteger)
  .option('--max-tokens <count>', 'fail the run after this many tokens', positiveInteger)
  .option('--max-time <time>', 'fail the run after this long, such as 5m', seconds)
  .option('--json', 'print the ended run as JSON instead of its answer')
  .option('-q, --quiet', 'show no progress')
  .addHelpText(
    'after',
    `
Progress goes to stderr and the answer to stdout. Ctrl-C cancels the run. A run that does not complete exits 1.

Examples:
  baton run assistant "Write a welcome for new customers."
  git diff | baton run reviewers/security
  baton run flow:research "Heat pumps" --param depth=3 --json`,
  )
  .action(async (name, input, options) => (await import('./commands/run.js')).run(name, input, options));

program
  .command('runs')
  .description('list runs, newest first')
  .addOption(
    new Option('--status <status>', 'only those with this status').choices([
      'running',
      'waiting',
      'completed',
      'failed',
      'cancelled',
    ]),
  )
  .option('--target <name>', 'only those of this agent, team or flow')
  .option('--user <user>', 'only those of this user')
  .option('--tenant <tenant>', 'only those of this tenant (for the operator)')
  .option('--idle-for <time>', 'only open runs that have made no progress for this long, such as 10m', seconds)
  .addOption(new Option('--sort <order>', 'newest or dearest first').choices(['age', 'tokens']))
  .option('-n, --limit <count>', 'how many to show', positiveInteger, 20)
  .option('--json', 'print them as JSON')
  .action(async (options) => (await import('./commands/runs.js')).runs(options));

program
  .command('cancel')
  .description('stop a run and all the work that it caused')
  .argument('<id>', "the run's id")
  .option('--session', "the id is a session's: stop all of its runs")
  .option('--json', 'print the outcome as JSON')
  .action(async (id, options) => (await import('./commands/cancel.js')).cancel(id, options));

program.commandsGroup('Work with a workspace:');

program
  .command('check')
  .description('list every error in a workspace; needs no server')
  .argument('[dir]', 'the workspace', '.')
  .hook('preAction', preloadValidator)
  .action(async (directory) => (await import('./workspace/check-command.js')).checkCommand(directory));

program
  .command('apply')
  .description('send what changed in the files to the drafts, all or nothing')
  .argument('[dir]', 'the workspace', '.')
  .option('--publish', 'also publish them, as one release')
  .option('--force', 'where a definition changed on both sides, overwrite the edit on the server')
  .option('--prune', 'also delete what was applied from another folder or checkout, and is not in this one')
  .hook('preAction', preloadValidator)
  .action(async (directory, options) => (await import('./workspace/commands.js')).applyCommand(directory, options));

program
  .command('export')
  .description('write what changed in the drafts to the files')
  .argument('[dir]', 'the workspace, or a new folder', '.')
  .option('--force', 'overwrite edits in the files')
  .hook('preAction', preloadValidator)
  .action(async (directory, options) => (await import('./workspace/commands.js')).exportCommand(directory, options));

program.commandsGroup('Operate:');

program
  .command('serve')
  .description('run one service, or all of them, against REDIS_URL; SIGTERM drains')
  .addArgument(new Argument('<service>', 'which one').choices([...SERVICES, 'all']))
  .action(async (service) => (await import('./commands/serve.js')).serve(service));

const keys = program.command('keys').description('list, create and delete API keys');

keys
  .command('list', { isDefault: true })
  .description("list a tenant's keys")
  .option('--tenant <tenant>', 'another tenant than your own (for the operator)')
  .option('--json', 'print them as JSON')
  .action(async (options) => (await import('./commands/keys.js')).listKeys(options));

keys
  .command('create')
  .description('make a key, and print it')
  .argument('<user>', 'whose key it is')
  .option('--role <role>', 'editor, admin, service or a role of your own; repeat it for more', names)
  .option('--tenant <tenant>', 'another tenant than your own, made if it is new (for the operator)')
  .option('--expires-in <time>', 'how long it works, such as 30d', seconds)
  .option('--json', 'print it as JSON, with its id')
  .action(async (user, options) => (await import('./commands/keys.js')).createKey(user, options));

keys
  .command('delete')
  .description('delete a key, and cancel its open runs')
  .argument('<id>', "the key's id")
  .action(async (id) => (await import('./commands/keys.js')).deleteKey(id));

program.addHelpText(
  'after',
  `
Commands find a running \`baton dev\` by themselves. For any other gateway, set BATON_URL and BATON_KEY.`,
);
