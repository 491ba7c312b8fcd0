import { randomUUID } from 'node:crypto';
import type { ToolCall } from '#core/chat';
import { parseJson } from './json.js';

/** A piece of a tool call. Any field may be missing, null or empty. */
export interface CallFragment {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown } | null;
  extra_content?: unknown;
}

interface OpenCall {
  index: number | undefined;
  id: string;
  name: string;
  arguments: string;
  extraContent?: unknown;
}

/** Joins fragments into calls. Servers disagree on indexes and ids, so neither is trusted alone. */
export class ToolCallJoiner {
  private readonly calls: OpenCall[] = [];
  private readonly latestAt = new Map<number | undefined, OpenCall>();
  private readonly byId = new Map<string, OpenCall>();

  /** Takes the fragments of one chunk. */
  add(fragments: CallFragment[]): void {
    let previous: OpenCall | undefined;
    for (const fragment of fragments) {
      const piece = pieceOf(fragment);
      if (!piece.id && !piece.name && !piece.arguments && !piece.extraContent) continue;
      let call = this.candidateFor(piece);
      if (!call || startsAnother(call, piece, call === previous)) {
        call = piece;
        this.calls.push(call);
      } else {
        call.id ||= piece.id;
        call.name ||= piece.name;
        call.extraContent ??= piece.extraContent;
        if (!isResent(call, piece)) call.arguments += piece.arguments;
      }
      this.latestAt.set(call.index, call);
      if (call.id) this.byId.set(call.id, call);
      previous = call;
    }
  }

  /** With `cutOff`, a last call without arguments is unfinished, and gets broken ones so that it does not run. */
  finish(cutOff: boolean): ToolCall[] {
    const usedIds = new Set<string>();
    return this.calls.map((call) => {
      const id = call.id && !usedIds.has(call.id) ? call.id : `call_${randomUUID().replaceAll('-', '')}`;
      usedIds.add(id);
      const whenEmpty = cutOff && call === this.calls.at(-1) ? '{' : '{}';
      const args = /^\s*(null\s*)?$/.test(call.arguments) ? whenEmpty : call.arguments;
      const finished: ToolCall = { id, type: 'function', function: { name: call.name, arguments: args } };
      if (call.extraContent) finished.extra_content = call.extraContent;
      return finished;
    });
  }

  private candidateFor({ id, index }: OpenCall): OpenCall | undefined {
    const named = this.byId.get(id);
    if (named && (index === undefined || named.index === index)) return named;
    return index === undefined ? this.calls.at(-1) : this.latestAt.get(index);
  }
}

function pieceOf(fragment: CallFragment): OpenCall {
  const args = fragment.function?.arguments ?? '';
  return {
    index: fragment.index ?? undefined,
    id: String(fragment.id ?? ''),
    name: String(fragment.function?.name ?? ''),
    arguments: typeof args === 'string' ? args : JSON.stringify(args),
    extraContent: fragment.extra_content ?? undefined,
  };
}

/** Only a name starts a call, but some servers repeat the name in every fragment. */
function startsAnother(call: OpenCall, piece: OpenCall, inSameChunk: boolean): boolean {
  if (!piece.name || !call.name) return false;
  if (piece.name !== call.name) return true;
  if (piece.id && piece.id !== call.id) return true;
  if (inSameChunk) return true;
  if (piece.id && (!piece.arguments || isResent(call, piece))) return false;
  return isWhole(call.arguments) || (!call.arguments && !piece.arguments);
}

function isResent(call: OpenCall, piece: OpenCall): boolean {
  return piece.arguments === call.arguments && isWhole(call.arguments);
}

function isWhole(args: string): boolean {
  return args.trimEnd().endsWith('}') && parseJson(args) !== undefined;
}
