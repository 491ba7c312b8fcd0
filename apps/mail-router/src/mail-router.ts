import { Injectable } from '@nestjs/common';
import { type Permissions, refusalToUse } from '#core/access';
import {
  addressOf,
  guardsOf,
  isAddressable,
  memberSession,
  resolveAddress,
  type Standpoint,
  unknownAddress,
} from '#core/addresses';
import type { Failure } from '#core/api/common';
import { LIMITS } from '#core/limits';
import { type AgentSession, askForkOf, type CourierSession } from '#core/sessions';
import type { Lease } from '#runtime/lease';
import { Leases } from '#runtime/leases';
import { isId, newId, shardOfId } from '#store/keys';
import { memberId } from '#store/sessions/ids';
import { failed, json, sessionPlan } from '#store/sessions/records';
import { SessionStore } from '#store/sessions/session-store';
import type { Forwarding, Step } from '#store/sessions/steps';

type Mail = CourierSession['mails'][number];

/** A member's session is made by its first mail. Any other has to be there. */
type Recipient = { id: string; spec: AgentSession; isMember?: boolean } | 'gone' | 'unknown';

const GONE = failed({ code: 'recipient_gone', message: 'That session has ended, and takes no more mail.' });
const FULL = failed({
  code: 'mailbox_full',
  message: `The recipient has ${LIMITS.unreadMails} unread mails, which is the limit. Send it again later.`,
});

/** Resolves, authorises and delivers the mails of one turn, and gives their sender its receipts, in one commit. */
@Injectable()
export class MailRouter {
  constructor(
    private readonly leases: Leases,
    private readonly sessions: SessionStore,
  ) {}

  route(courier: string): Promise<void> {
    return this.leases.hold<CourierSession>(courier, async (lease) => {
      const { spec, run, runSession } = lease.claim;
      const standpoint = { catalog: await lease.catalog(), run, runSession, team: spec.sender.team };
      const recipients = await Promise.all(spec.mails.map(({ address }) => this.find(lease, standpoint, address)));
      await lease.decide((permissions) => ({
        steps: spec.mails.map((mail, index) =>
          forward(lease, standpoint, permissions, mail, recipients[index] ?? 'unknown'),
        ),
      }));
    });
  }

  private async find(lease: Lease<CourierSession>, standpoint: Standpoint, address: string): Promise<Recipient> {
    const { run, born, spec: courier } = lease.claim;
    const resolved = resolveAddress(address, standpoint);
    if (!resolved) return 'unknown';
    if ('member' in resolved) {
      const spec = memberSession(resolved.member, courier);
      return { id: memberId(run.tenant, born, spec), spec, isMember: true };
    }
    const id = resolved.sessionId;
    const found = await lease.patiently(() => this.sessions.find(run.tenant, id));
    if (!found) return isId('s', id) ? 'gone' : 'unknown';
    return isAddressable(found.spec, run) ? { id, spec: found.spec } : 'unknown';
  }
}

function forward(
  lease: Lease<CourierSession>,
  standpoint: Standpoint,
  permissions: Permissions,
  mail: Mail,
  recipient: Recipient,
): Step {
  const refuse = (failure: Failure): Step => ({ type: 'forward', work: mail.id, outcome: failed(failure) });
  if (recipient === 'gone') return { type: 'forward', work: mail.id, outcome: GONE };
  const guards = recipient === 'unknown' ? undefined : guardsOf(standpoint.catalog, recipient.spec);
  if (recipient === 'unknown' || !guards) return refuse(unknownAddress(mail.address, standpoint, permissions));
  const refusal = refusalToUse(standpoint.run, permissions, guards);
  return refusal ? refuse(refusal) : { type: 'forward', ...delivery(lease, mail, recipient) };
}

function delivery(lease: Lease<CourierSession>, mail: Mail, recipient: Extract<Recipient, object>): Forwarding {
  const { run, spec: courier } = lease.claim;
  const { id, spec, isMember } = recipient;
  const to = addressOf(id, spec);
  const common = {
    work: mail.id,
    sender: json(courier.sender.agent),
    to: json(to),
    limit: LIMITS.unreadMails,
    gone: GONE,
    full: FULL,
  };
  if (mail.delivery === 'ask') {
    const fork = askForkOf(spec, run.user);
    const session = sessionPlan(run.tenant, newId('s', shardOfId(id)), fork, { fork: { session: id } });
    return { ...common, session, fork: isMember ? undefined : id, place: 'inbox' };
  }
  const isQueued = mail.delivery === 'queue';
  return {
    ...common,
    ...(isMember ? { session: sessionPlan(run.tenant, id, spec) } : { recipient: id }),
    place: isQueued ? 'queue' : 'inbox',
    receipt: json({ status: isQueued ? 'queued' : 'delivered', id: mail.id, to }),
    reply: isQueued || spec.role === 'persistent' ? 'notice' : 'failure',
  };
}
