import { BatonError } from '#core/errors';

/** The services' environment variables, parsed once. */
export interface Environment {
  redisUrl: string;
  checkDurability: boolean;
  adminKey?: string;
  host: string;
  port: number;
  opsPort?: number;
  concurrency: number;
  leaseMs: number;
  /** How long SIGTERM waits for open turns before it hands them back. */
  drainMs: number;
  defaultModel?: string;
  logLevel: string;
  /** The variables themselves, for those that baton.json names. */
  variables: NodeJS.ProcessEnv;
}

const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'];
const SHORTEST_ADMIN_KEY = 16;

/** An empty variable counts as unset. Throws one error that lists every bad variable. */
export function readEnvironment(variables: NodeJS.ProcessEnv): Environment {
  const problems: string[] = [];
  const text = (name: string): string | undefined => variables[name]?.trim() || undefined;
  const integer = (name: string, least: number, most: number): number | undefined => {
    const given = text(name);
    if (given === undefined) return undefined;
    const value = Number(given);
    if (!Number.isInteger(value) || value < least || value > most) {
      problems.push(`${name} must be a whole number from ${least} to ${most}, not "${given}".`);
    }
    return value;
  };
  const choice = (name: string, choices: string[]): string | undefined => {
    const given = text(name);
    if (given && !choices.includes(given)) problems.push(`${name} must be ${choices.join(' or ')}, not "${given}".`);
    return given;
  };

  const environment: Environment = {
    redisUrl: text('REDIS_URL') ?? 'redis://127.0.0.1:6379',
    checkDurability: choice('BATON_REDIS_DURABILITY', ['checked', 'unchecked']) !== 'unchecked',
    adminKey: text('BATON_ADMIN_KEY'),
    host: text('BATON_HOST') ?? '127.0.0.1',
    port: integer('BATON_PORT', 0, 65_535) ?? 7400,
    opsPort: integer('BATON_OPS_PORT', 0, 65_535),
    concurrency: integer('BATON_CONCURRENCY', 1, 100_000) ?? 2048,
    leaseMs: integer('BATON_LEASE_MS', 300, 3_600_000) ?? 10_000,
    drainMs: (integer('BATON_DRAIN_SECONDS', 0, 86_400) ?? 25) * 1000,
    defaultModel: text('BATON_MODEL'),
    logLevel: choice('BATON_LOG_LEVEL', LOG_LEVELS) ?? 'info',
    variables,
  };
  if (environment.adminKey && environment.adminKey.length < SHORTEST_ADMIN_KEY) {
    problems.push(`BATON_ADMIN_KEY must have at least ${SHORTEST_ADMIN_KEY} characters. Try: openssl rand -hex 32`);
  }
  if (problems.length > 0) throw new BatonError('invalid_environment', problems.join('\n'));
  return environment;
}
