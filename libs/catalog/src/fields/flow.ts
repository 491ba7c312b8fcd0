import { IsInt, IsPositive, Min } from 'class-validator';
import type * as Documents from '#core/documents';
import { Field, fields } from '../validation/field.js';
import { either, listOf, mapOf, name, oneOf, scalar, type Shape, text } from '../validation/shapes.js';
import { ownAgents } from './agent.js';
import { CommonFields } from './common.js';

const nodeId: Shape = { ...name, expected: "a node's id" };
const onFail = { shape: oneOf('abort', 'collect'), default: 'abort' };
const route = either(
  { ...name, expected: 'a node\'s id, "$return"' },
  fields(() => SwitchRoute, 'switch'),
  fields(() => ParallelRoute, 'parallel'),
);

export class SwitchRoute implements Documents.SwitchRoute {
  @Field('$node.verdict or $node.slots.name.', { shape: text, required: true })
  switch!: string;

  @Field('The route for each value. Letter case does not count.', { shape: mapOf(route), required: true })
  cases!: Record<string, Documents.Route>;

  @Field('The route when no case matches.', { shape: route })
  default?: Documents.Route;
}

export class FanOut {
  @Field('The slot whose items to run through.', { shape: name, required: true })
  slots!: string;

  @Field('The node that runs once for each item.', { shape: nodeId, required: true })
  template!: string;

  @Field('What a failed branch does to the others.', onFail)
  onFail?: Documents.OnFail;
}

export class ParallelRoute implements Documents.ParallelRoute {
  @Field('The nodes that run side by side, or one node for each item of a slot.', {
    shape: either(
      listOf(nodeId, 'a list of nodes'),
      fields(() => FanOut),
    ),
    required: true,
  })
  parallel!: Documents.ParallelRoute['parallel'];

  @Field('What a failed branch does to the others.', onFail)
  onFail?: Documents.OnFail;
}

export class FlowNode implements Documents.FlowNodeDocument {
  @Field("The agent that does this step: the flow's own, or a standalone one.", { shape: name, required: true })
  agent!: string;

  @Field("The step's first message.", { shape: text, default: '$task' })
  input?: string;

  @Field('The slots that the step has to report.', { shape: mapOf(oneOf('array', 'string')) })
  outputs?: Record<string, Documents.SlotType>;

  @Field('What happens when the step fails.', { shape: oneOf('stop', 'resume', 'restart'), default: 'stop' })
  onError?: Documents.FlowNodeDocument['onError'];

  @Field('How many more times "restart" tries.', { default: 0 })
  @Min(0)
  @IsInt()
  maxRetries?: number;

  @Field('Where the flow goes next.', { shape: route, default: '$return' })
  onComplete?: Documents.Route;
}

export class FlowParam implements Documents.FlowParamDocument {
  @Field('The type of its value.', { shape: oneOf('int', 'string', 'bool'), required: true })
  type!: Documents.FlowParamDocument['type'];

  @Field('What it means.', { shape: text })
  description?: string;

  @Field('Without a default, the param is required.', { shape: scalar })
  default?: Documents.ParamValue;

  @Field('The least value of an int.')
  @IsInt()
  min?: number;

  @Field('The greatest value of an int.')
  @IsInt()
  max?: number;
}

export class FlowFile extends CommonFields {
  @Field('What the flow does. Callers see this.', { shape: text })
  description?: string;

  @Field('The first node.', { shape: nodeId, required: true })
  entry!: string;

  @Field('How often one edge may be taken.', { default: 10 })
  @IsPositive()
  @IsInt()
  maxLoop?: number;

  @Field('How many branches run at a time.', { default: 4 })
  @IsPositive()
  @IsInt()
  maxFanout?: number;

  @Field('What a caller may set, by name.', { shape: mapOf(fields(() => FlowParam)) })
  params?: Record<string, FlowParam>;

  @Field('The steps, by id.', { shape: mapOf(fields(() => FlowNode)), required: true })
  nodes!: Record<string, FlowNode>;
}

export class FlowDraft extends FlowFile implements Documents.FlowDocument {
  @Field("The flow's own agents, by name.", { shape: ownAgents })
  agents?: Record<string, Documents.AgentDocument>;
}
