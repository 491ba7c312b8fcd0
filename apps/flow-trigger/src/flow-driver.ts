import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { FlowDocument } from '#core/documents';
import { advanceFlow, type FlowState, startFlow } from '#core/flow/advance';
import type { FlowCommand } from '#core/flow/types';
import type { FlowSession } from '#core/sessions';
import { bodyOf } from '#core/transcript';
import type { Lease } from '#runtime/lease';
import { Leases } from '#runtime/leases';
import { completed, failed } from '#store/sessions/records';
import type { Claim } from '#store/sessions/session-store';
import { note } from '#store/sessions/steps';
import { endOf, stepFor } from './flow-steps.js';

/** A flow's state after the first `length` entries of its log. `weight` is about the bytes that it holds. */
interface Progress {
  state?: FlowState;
  length: number;
  weight: number;
}

const ENTRY_WEIGHT = 1000;
const CACHE_WEIGHT = 64 * 1024 * 1024;
/** No flow counts for more: one that did not fit would have its whole log read again at every step. */
const HEAVIEST_FLOW = CACHE_WEIGHT / 8;

/**
 * A flow is a session whose log is its task, then the Result of each step. Its state is folded from that log, so any
 * replica can take any flow. The cache only saves reading what this one has already folded.
 */
@Injectable()
export class FlowDriver {
  private readonly folded = new LRUCache<string, Progress>({
    maxSize: CACHE_WEIGHT,
    sizeCalculation: ({ weight }) => Math.min(weight, HEAVIEST_FLOW),
    // A flow that was cancelled, or that another replica ended, never comes by again.
    ttl: 15 * 60_000,
    ttlAutopurge: true,
  });

  constructor(private readonly leases: Leases) {}

  async advance(session: string): Promise<void> {
    // Folding changes the state in place, so it is taken out until the commit is in.
    let progress: Progress | undefined = this.folded.get(session);
    this.folded.delete(session);
    await this.leases.hold<FlowSession>(
      session,
      async (lease) => {
        const before = progress ?? { length: 0, weight: 0 };
        progress = undefined;
        if (await this.take(lease, before)) progress = before;
      },
      progress?.length,
    );
    if (progress) this.folded.set(session, progress);
  }

  /** Gives true if the flow goes on. */
  private async take(lease: Lease<FlowSession>, progress: Progress): Promise<boolean> {
    const catalog = await lease.catalog();
    const { flow } = lease.claim.spec;
    const document = catalog.get('flow', flow)?.document;
    const missing = { code: 'unknown_target', message: `The flow "${flow}" is no longer in the catalog.` };
    const commands: FlowCommand[] = document
      ? fold(progress, document, lease.claim)
      : [{ type: 'fail', error: missing }];

    const ending = commands.find((command) => command.type === 'return' || command.type === 'fail');
    if (ending) {
      const outcome = ending.type === 'return' ? completed(ending.output) : failed(ending.error);
      await lease.commit([{ type: 'finish', outcome }]);
      return false;
    }
    await lease.decide((permissions) => ({
      steps: [
        note({ memo: { handled: progress.length } }),
        { type: 'rest' },
        ...commands.flatMap((command) => stepFor(command, lease, catalog, permissions)),
      ],
    }));
    return true;
  }
}

/** Folds the claim's entries into the progress, and gives the commands that no commit has carried out yet. */
function fold(progress: Progress, document: FlowDocument, { entries, spec, memo }: Claim<FlowSession>): FlowCommand[] {
  return entries.flatMap((entry) => {
    let commands: FlowCommand[];
    if (progress.state) commands = advanceFlow(progress.state, endOf(entry));
    else ({ state: progress.state, commands } = startFlow(document, bodyOf(entry), spec.params));
    progress.weight += ENTRY_WEIGHT + bodyOf(entry).length;
    return progress.length++ < (memo.handled ?? 0) ? [] : commands;
  });
}
