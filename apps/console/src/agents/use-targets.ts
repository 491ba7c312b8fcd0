import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { useCallback, useRef, useState } from 'react';
import type { TargetRow } from '#core/api/catalog';
import { useAccount } from '../app/account.js';
import { plural } from '../lib/format.js';
import { LARGEST_PAGE } from '../lib/queries.js';
import { announceFailure } from '../ui/toasts.js';

interface TargetChange {
  enabled: boolean;
  rows: TargetRow[];
}

export interface Targets {
  query: { data: TargetRow[] | undefined; error: unknown; refetch: () => unknown };
  saving: boolean;
  setEnabled: (rows: TargetRow[], enabled: boolean) => void;
}

/** An agent and a flow may have the same name. */
export function targetId({ type, name }: TargetRow): string {
  return `${type}:${name}`;
}

function withChange(rows: TargetRow[], change: TargetChange): TargetRow[] {
  const ids = new Set(change.rows.map(targetId));
  return rows.map((row) => (ids.has(targetId(row)) ? { ...row, enabled: change.enabled } : row));
}

/** An agent's Agent Team. A change shows at once, laid over the saved rows, and so goes back by itself if it fails. */
export function useTargets(agent: string): Targets {
  const { client } = useAccount();
  const queries = useQueryClient();
  const queryKey = ['targets', agent];
  const { data, error, refetch } = useQuery({
    queryKey,
    queryFn: () => client.agents.targets(agent, LARGEST_PAGE).all(),
  });
  const [pending, setPending] = useState<TargetChange[]>([]);
  const lastSave = useRef(Promise.resolve());

  const { mutate } = useMutation({
    mutationFn({ enabled, rows }: TargetChange) {
      const send = (): Promise<void> => client.agents.setTargets(agent, { enabled, names: rows.map(targetId) });
      // One at a time, so that the last click wins.
      return (lastSave.current = lastSave.current.then(send, send));
    },
    onSuccess: (_, change) => queries.setQueryData<TargetRow[]>(queryKey, (rows) => rows && withChange(rows, change)),
    onError(failure, { enabled, rows }) {
      const what = rows.length === 1 ? rows[0]!.name : plural(rows.length, 'target');
      announceFailure(`${what} could not be ${enabled ? 'enabled' : 'disabled'}.`, failure);
    },
    onSettled: (_data, _error, change) => setPending((changes) => changes.filter((other) => other !== change)),
  });

  const setEnabled = useCallback(
    (rows: TargetRow[], enabled: boolean) => {
      const change = { rows, enabled };
      setPending((changes) => [...changes, change]);
      mutate(change);
    },
    [mutate],
  );

  return {
    query: { data: data && pending.reduce(withChange, data), error, refetch },
    saving: pending.length > 0,
    setEnabled,
  };
}
