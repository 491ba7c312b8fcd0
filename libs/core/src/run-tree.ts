import type { Usage } from './api/common.js';
import type { RunEvent } from './api/events.js';
import type { Piece } from './api/runs.js';

function sum(a: Usage, b: Usage): Usage {
  return {
    turns: a.turns + b.turns,
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
  };
}

/** Folds a run's events into its pieces of work, parents first. A piece that changes is replaced, never mutated. */
export class RunTree {
  readonly pieces = new Map<string, Piece>();

  apply(event: RunEvent): void {
    switch (event.type) {
      case 'work.started': {
        const { at, ...work } = event.data;
        const usage = { turns: 0, inputTokens: 0, outputTokens: 0 };
        this.pieces.set(work.id, { ...work, status: 'running', usage, startedAt: at, endedAt: null });
        break;
      }
      case 'work.ended': {
        const { id, at, session, agent, ...result } = event.data;
        this.update(id, { status: result.status, usage: result.usage, result, endedAt: at });
        break;
      }
      case 'mail.sent':
        this.update(event.data.id, { prompt: event.data.message, delivery: event.data.delivery });
        break;
      case 'message':
        if (event.data.usage) this.charge(event.data.work, event.data.usage);
        break;
      default:
    }
  }

  private charge(id: string, usage: Usage): void {
    const piece = this.pieces.get(id);
    if (!piece) return;
    this.update(id, { usage: sum(piece.usage, usage) });
    if (piece.kind === 'step' && piece.parent) this.charge(piece.parent, usage);
  }

  private update(id: string, changes: Partial<Piece>): void {
    const piece = this.pieces.get(id);
    if (piece) this.pieces.set(id, { ...piece, ...changes });
  }
}
