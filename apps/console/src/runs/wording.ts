import type { Piece, Wait, WorkKind } from '#core/api/runs';
import type { Status } from '../ui/status.js';

const KINDS: Record<WorkKind, string> = {
  input: 'Input',
  delegate: 'Delegation',
  background: 'Background',
  subtask: 'Subtask',
  mail: 'Mail',
  ask: 'Ask',
  flow: 'Flow',
  step: 'Step',
  result: 'Follow-up',
};

const WAITS: Record<Wait['on'], [whole: string, brief: string]> = {
  slot: ['a free worker', 'Queued'],
  mailbox: ['its turn in the mailbox', 'In mailbox'],
  router: ['the mail router', 'Routing'],
  model: ['the model', 'Model call'],
  tools: ['its tools', 'Tool calls'],
  work: ['the work it handed off', 'Handed off'],
  user: ['a person', 'Needs reply'],
  retry: ['another try at the model', 'Retrying'],
  tenant: ['the tenant to be resumed', 'Paused'],
};

export function kindLabel({ kind, node, item, delivery }: Piece): string {
  if (node !== undefined) return item === undefined ? `Step ${node}` : `Step ${node} #${item}`;
  return kind === 'mail' && delivery === 'queue' ? 'Queued mail' : KINDS[kind];
}

export function waitLabel({ on }: Wait): string {
  return `Waiting for ${WAITS[on][0]}`;
}

export function briefWaitLabel({ on }: Wait): string {
  return WAITS[on][1];
}

/** An open piece that is held up looks different from one that is at work. */
export function statusOf({ status }: Piece, wait: Wait | undefined): Status {
  if (status !== 'running' || !wait) return status;
  if (wait.on === 'slot' || wait.on === 'mailbox') return 'queued';
  return wait.on === 'user' || wait.on === 'retry' || wait.on === 'tenant' ? 'waiting' : status;
}
