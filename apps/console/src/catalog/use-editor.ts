import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import type { DefinitionKind, Documents, DraftView } from '#client/index';
import type { Named } from '#core/catalog';
import { messageOf } from '#core/errors';
import { useAccount } from '../app/account.js';
import { formatJson } from '../lib/format.js';
import { hasStatus } from '../lib/queries.js';
import { announce } from '../ui/toasts.js';
import { changesBetween, documentOf, type FieldChange, mergeEdits } from './documents.js';
import { definitionQueryKey } from './queries.js';

interface Edit<K extends DefinitionKind> {
  /** The draft as it was when the edit began. */
  base: DraftView<K>;
  document: Documents[K];
  /** The JSON as typed, and what is wrong with it. */
  source?: string;
  sourceError?: string;
}

export interface Editor<K extends DefinitionKind = DefinitionKind> extends Named<K> {
  saved: DraftView<K>;
  /** With the unsaved changes. */
  document: Documents[K];
  source: string;
  sourceError?: string;
  dirty: boolean;
  saving: boolean;
  saveError: unknown;
  /** Set while a save waits for the user, because someone else changed the same fields. */
  conflict?: { clashes: FieldChange[]; overwrite: () => void; dismiss: () => void };
  update: (fields: Partial<Documents[K]>) => void;
  setSource: (text: string) => void;
  save: () => void;
  discard: () => void;
}

function parseDocument<K extends DefinitionKind>(source: string): Partial<Edit<K>> {
  try {
    const document: unknown = JSON.parse(source);
    if (!source.trimStart().startsWith('{')) return { sourceError: 'A definition is a JSON object.' };
    return { document: document as Documents[K], sourceError: undefined };
  } catch (error) {
    return { sourceError: messageOf(error) };
  }
}

/** Unsaved changes to a draft. They stay through any failed save, until they are saved or discarded. */
export function useEditor<K extends DefinitionKind>(kind: K, saved: DraftView<K>): Editor<K> {
  const drafts = useAccount().client.definitions(kind);
  const queries = useQueryClient();
  const { name } = saved;
  const [edit, setEdit] = useState<Edit<K>>();
  const dirty = !!edit && (!!edit.sourceError || changesBetween(documentOf(edit.base), edit.document).length > 0);
  const current: Edit<K> = dirty ? edit : { base: saved, document: documentOf(saved) };

  /** Gives the clashes that stopped it, with the edit that would overwrite them. */
  async function write({ base, document }: Edit<K>): Promise<{ clashes: FieldChange[]; rebased: Edit<K> } | undefined> {
    try {
      const written = await drafts.put(name, document, { ifMatch: base.etag });
      queries.setQueryData(definitionQueryKey({ kind, name }, 'debug'), written);
      // What was typed while the save was on its way is still unsaved.
      setEdit((latest) =>
        latest === edit ? undefined : latest && { ...latest, base: { ...base, ...current.document } },
      );
      announce('The draft is saved.');
      return undefined;
    } catch (error) {
      if (!hasStatus(error, 412)) throw error;
      const theirs = await drafts.get(name);
      if (theirs.etag === base.etag) throw error;
      const { merged, clashes } = mergeEdits(documentOf(base), document, documentOf(theirs));
      const rebased = { base: theirs, document: merged };
      return clashes.length > 0 ? { clashes, rebased } : write(rebased);
    }
  }

  const saving = useMutation({ mutationFn: write });
  const stopped = saving.data;
  return {
    kind,
    name,
    saved,
    dirty,
    document: current.document,
    source: (edit?.base.etag === current.base.etag ? edit.source : undefined) ?? formatJson(current.document),
    sourceError: current.sourceError,
    saving: saving.isPending,
    saveError: saving.error,
    conflict: stopped && {
      clashes: stopped.clashes,
      overwrite: () => saving.mutate(stopped.rebased),
      dismiss: saving.reset,
    },
    update: (fields) => setEdit({ base: current.base, document: { ...current.document, ...fields } }),
    setSource: (source) => setEdit({ ...current, source, ...parseDocument<K>(source) }),
    save: () => saving.mutate(current),
    discard() {
      setEdit(undefined);
      saving.reset();
    },
  };
}
