import { IsInt, IsNumber, IsPositive, Max, Min } from 'class-validator';
import { DEFAULT_SETTINGS, type ModelSettings } from '#core/settings';
import { Field, fields } from '../validation/field.js';
import { anyObject, either, listOf, mapOf, name, refined, text, textLike } from '../validation/shapes.js';

// Timers overflow at about 24 days.
export const MOST_SECONDS = 2_000_000;
const MOST_HOURS = 1_000_000;

const url = refined<string>(
  textLike(/^https?:\/\/\S/, 'a URL that starts with http:// or https://'),
  (value, place) => {
    if (!URL.canParse(value)) place.error('is not a valid URL.');
    return value;
  },
);
const tenants = { shape: listOf(name, 'a list of tenants'), default: ['default'] };

/** In the form that browsers send: no last slash, capitals or default port. */
const origin = refined<string>(
  textLike(
    /^(\*|[a-z][\w+.-]*:\/\/[^\s/*?#@]+\/?)$/i,
    '"*" or an origin with no path, such as "https://app.example.com"',
  ),
  (value) => (/^https?:/i.test(value) && URL.canParse(value) ? new URL(value).origin : value.replace(/\/$/, '')),
);

export class ModelFields implements ModelSettings {
  @Field("The provider's name for the model. Defaults to the name of this entry.", { shape: name })
  model?: string;

  @Field('An OpenAI-compatible endpoint. Defaults to OPENAI_BASE_URL.', { shape: url })
  baseUrl?: string;

  @Field('The environment variable that holds the key.', {
    shape: textLike(/^[A-Za-z_]\w*$/, 'the name of an environment variable, not the key itself'),
  })
  apiKeyEnv?: string;

  @Field('Tokens. Older turns are summarised near it.')
  @IsPositive()
  @IsInt()
  contextWindow?: number;

  @Field('How long a stream may be silent before it counts as dropped.')
  @Max(MOST_SECONDS)
  @IsPositive()
  idleSeconds?: number;

  @Field('Further fields of every request, such as temperature.', { shape: anyObject })
  body?: Record<string, unknown>;

  @Field('Further headers of every request. ${VAR} is read from the environment.', { shape: mapOf(text) })
  headers?: Record<string, string>;

  @Field('Query parameters of every request.', { shape: mapOf(text) })
  query?: Record<string, string>;
}

export class McpServerFields {
  @Field('The program to start. Give this or url.', { shape: name })
  command?: string;

  @Field("The program's arguments.", { shape: listOf(text) })
  args?: string[];

  @Field("The program's environment. ${VAR} is read from Baton's.", { shape: mapOf(text) })
  env?: Record<string, string>;

  @Field('The address of a running server. Give this or command.', { shape: url })
  url?: string;

  @Field('Headers of every request to url. ${VAR} is read from the environment.', { shape: mapOf(text) })
  headers?: Record<string, string>;

  @Field('The tenants that may use it. ["*"] is all.', tenants)
  tenants?: string[];
}

export class ToolModuleFields {
  @Field('An ES module, relative to this file.', { shape: name, required: true })
  path!: string;

  @Field('The tenants that may use it. ["*"] is all.', tenants)
  tenants?: string[];
}

const mcpServer = refined<McpServerFields>(
  fields(() => McpServerFields),
  (server, place) => {
    if ('command' in server === 'url' in server) place.error('needs either "command" or "url", and not both.');
    return server;
  },
);

const toolModule = either(
  refined<string>({ ...name, expected: 'a path', blank: { path: '' } }, (path) => ({ path })),
  fields(() => ToolModuleFields),
);

export class SettingsFile {
  @Field('Models by the name that agents use.', { shape: mapOf(fields(() => ModelFields)) })
  models?: Record<string, ModelFields>;

  @Field('MCP servers by the name that agents use.', { shape: mapOf(mcpServer) })
  mcpServers?: Record<string, McpServerFields>;

  @Field('ES modules that export tools.', { shape: listOf(toolModule) })
  toolModules?: ToolModuleFields[];

  @Field('How long ask mail blocks before it goes on in the background.', { default: DEFAULT_SETTINGS.askSeconds })
  @Max(MOST_SECONDS)
  @IsPositive()
  askSeconds?: number;

  @Field('How long a failing model is retried.', { default: DEFAULT_SETTINGS.modelRetrySeconds })
  @Max(MOST_SECONDS)
  @Min(0)
  @IsNumber({}, { message: 'must be a number' })
  modelRetrySeconds?: number;

  @Field('How long a tool call may take.', { default: DEFAULT_SETTINGS.toolSeconds })
  @Max(MOST_SECONDS)
  @IsPositive()
  toolSeconds?: number;

  @Field('How long a question or an approval waits for its answer.', { default: DEFAULT_SETTINGS.requestHours })
  @Max(MOST_HOURS)
  @IsPositive()
  requestHours?: number;

  @Field('How long an ended run is kept.', { default: DEFAULT_SETTINGS.runRetentionHours })
  @Max(MOST_HOURS)
  @IsPositive()
  runRetentionHours?: number;

  @Field('How long an idle conversation or persistent worker is kept. Null is for ever.', { default: null })
  @Max(MOST_HOURS)
  @IsPositive()
  sessionRetentionHours?: number;

  @Field('The origins whose pages may call the gateway. "*" is any.', { shape: listOf(origin) })
  corsOrigins?: string[];
}
