// The worker is a tool of the lead. Nothing is stored, and tracing is off.
import { Agent, OpenAIChatCompletionsModel, run, setTracingDisabled } from '@openai/agents';
import { LEAD_MODEL, WORKER_MODEL } from '../fan-out-task.js';
import { compete, DELEGATE, openai } from './contestant.js';

type Client = ConstructorParameters<typeof OpenAIChatCompletionsModel>[0];
const modelOf = (name: string): OpenAIChatCompletionsModel =>
  new OpenAIChatCompletionsModel(openai as unknown as Client, name);

setTracingDisabled(true);
const worker = new Agent({ name: 'worker', model: modelOf(WORKER_MODEL) });
const tools = [worker.asTool({ toolName: 'worker', toolDescription: DELEGATE.description })];
const lead = new Agent({ name: 'lead', model: modelOf(LEAD_MODEL), tools });

compete(async (input) => (await run(lead, input)).finalOutput);
