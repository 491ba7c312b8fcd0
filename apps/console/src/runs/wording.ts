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

const WAITS: Record<Wait['on'], string> = {
  slot: 'a free worker',
  mailbox: 'its turn in the mailbox',
  router: 'the mail router',
  model: 'the model',
  tools: 'its tools',
  work: 'the work it handed off',
  user: 'a person',
  retry: 'another try at the model',
  tenant: 'the tenant to be resumed',
};

export function kindLabel({ kind, node, item, delivery }: Piece): string {
  if (node !== undefined) return item === undefined ? `Step ${node}` : `Step ${node} #${item}`;
  return kind === 'mail' && delivery === 'queue' ? 'Queued mail' : KINDS[kind];
}

export function waitLabel({ on }: Wait): string {
  return `Waiting for ${WAITS[on]}`;
}

/** An open piece that is held up looks different from one that is at work. */
export function statusOf({ status }: Piece, wait: Wait | undefined): Status {
  if (status !== 'running' || !wait) return status;
  if (wait.on === 'slot' || wait.on === 'mailbox') return 'queued';
  return wait.on === 'user' || wait.on === 'retry' || wait.on === 'tenant' ? 'waiting' : status;
}
