import OpenAI, { type ClientOptions } from 'openai';
import { BatonError } from '#core/errors';
import type { ModelSettings } from '#core/settings';
import type { Secrets } from '#core/variables';

const OPENAI_URL = 'https://api.openai.com/v1';

/**
 * An `openai` client for one entry of `models`. The OPENAI_ variables belong to the default endpoint:
 * an entry with a `baseUrl` gets only what it names itself. Throws if something is missing.
 */
export function openEndpoint(
  entry: ModelSettings,
  variables: NodeJS.ProcessEnv,
  secrets: Secrets,
  fetch: ClientOptions['fetch'],
): OpenAI {
  const inherited = (name: string): string | null => (!entry.baseUrl && variables[name]?.trim()) || null;
  const address = entry.baseUrl ?? inherited('OPENAI_BASE_URL') ?? OPENAI_URL;
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw unusable(`${entry.baseUrl ? 'its baseUrl' : 'OPENAI_BASE_URL'} must be a URL that starts with http(s)://`);
  }
  const url = new URL(address);
  const keyName = entry.apiKeyEnv ?? (inherited('OPENAI_API_KEY') && 'OPENAI_API_KEY');
  const key = keyName && secrets.read(keyName);
  if (key === '') throw unusable(`the environment variable ${keyName} is empty`);
  if (!key && !entry.headers && url.origin === new URL(OPENAI_URL).origin) throw unusable(missingKeyAdvice(entry));

  return new OpenAI({
    baseURL: url.origin + url.pathname.replace(/(\/chat\/completions)?\/*$/, ''),
    // The package insists on a key. Without one, the null below takes its header away again.
    apiKey: key ?? 'none',
    adminAPIKey: null,
    organization: inherited('OPENAI_ORG_ID'),
    project: inherited('OPENAI_PROJECT_ID'),
    defaultHeaders: {
      ...(entry.baseUrl && withoutAmbientHeaders()),
      authorization: key ? `Bearer ${key}` : null,
      ...secrets.expandCredentials(entry.headers),
    },
    defaultQuery: secrets.expandCredentials({ ...Object.fromEntries(url.searchParams), ...entry.query }),
    maxRetries: 0,
    logLevel: 'off',
    fetch,
  });
}

export function missingKeyAdvice(entry: ModelSettings): string {
  return entry.baseUrl
    ? 'it has no API key: name the variable that holds one in "apiKeyEnv" of its entry in baton.json'
    : 'it has no API key: set OPENAI_API_KEY, or set OPENAI_BASE_URL to a server that needs none';
}

/** The package adds these headers from the process's own environment to every client. */
function withoutAmbientHeaders(): Record<string, null> {
  const lines = process.env.OPENAI_CUSTOM_HEADERS?.split('\n').filter((line) => line.includes(':')) ?? [];
  return Object.fromEntries(lines.map((line) => [line.slice(0, line.indexOf(':')).trim(), null]));
}

function unusable(message: string): BatonError {
  return new BatonError('model_error', message);
}
