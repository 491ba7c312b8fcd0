// Each model call is a step, and each worker a child workflow. No queue is between them, which is DBOS's fastest way.
import { DBOS } from '@dbos-inc/dbos-sdk';
import { compete, openai } from './contestant.js';
import { type Answer, lead, type Question, work } from './tool-loop.js';

function ask(question: Question): Promise<Answer> {
  return DBOS.runStep(async () => (await openai.chat.completions.create(question)).choices[0]!.message, {
    name: 'ask',
  });
}

const worker = DBOS.registerWorkflow((prompt: string) => work(ask, prompt), { name: 'worker' });
const coordinator = DBOS.registerWorkflow((input: string) => lead(ask, worker, input), { name: 'coordinator' });

DBOS.setConfig({
  name: 'bench',
  systemDatabaseUrl: process.env.POSTGRES_URL,
  systemDatabasePoolSize: 20,
  runAdminServer: false,
  logLevel: 'error',
});
await DBOS.launch();
compete(coordinator);
