// A model node and a tool node, whose tool runs the worker as a subgraph. Each step is saved before the next begins.
import { randomUUID } from 'node:crypto';
import { tool } from '@langchain/core/tools';
import { MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { PostgresSaver } from '@langchain/langgraph-checkpoint-postgres';
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt';
import { ChatOpenAI } from '@langchain/openai';
import { z } from 'zod';
import { LEAD_MODEL, WORKER_MODEL } from '../fan-out-task.js';
import { compete, CONNECTION, DELEGATE } from './contestant.js';

const chat = (model: string): ChatOpenAI =>
  new ChatOpenAI({ model, apiKey: CONNECTION.apiKey, configuration: CONNECTION });
const from = (content: string): { messages: { role: string; content: string }[] } => ({
  messages: [{ role: 'user', content }],
});

const workerModel = chat(WORKER_MODEL);
const worker = new StateGraph(MessagesAnnotation)
  .addNode('model', async ({ messages }) => ({ messages: [await workerModel.invoke(messages)] }))
  .addEdge(START, 'model')
  .compile();

const delegate = tool(async ({ prompt }) => (await worker.invoke(from(prompt))).messages.at(-1)?.content, {
  name: DELEGATE.name,
  description: DELEGATE.description,
  schema: z.object({ agent: z.string(), prompt: z.string() }),
});

const checkpointer = PostgresSaver.fromConnString(process.env.POSTGRES_URL!);
await checkpointer.setup();
const leadModel = chat(LEAD_MODEL).bindTools([delegate]);
const lead = new StateGraph(MessagesAnnotation)
  .addNode('model', async ({ messages }) => ({ messages: [await leadModel.invoke(messages)] }))
  .addNode('tools', new ToolNode([delegate]))
  .addEdge(START, 'model')
  .addConditionalEdges('model', toolsCondition)
  .addEdge('tools', 'model')
  .compile({ checkpointer });

compete(async (input) => {
  const { messages } = await lead.invoke(from(input), {
    configurable: { thread_id: randomUUID() },
    durability: 'sync',
  });
  return messages.at(-1)?.content;
});
