import type { ReactNode } from 'react';
import { namesIn } from '#core/catalog';
import type { NameList } from '#core/documents';
import { listsName, sameName } from '#core/names';
import { Badge } from '../ui/badge.js';
import { SwitchField } from '../ui/controls.js';

export interface Choice {
  name: string;
  description?: string;
}

interface ChecklistProps {
  /** In the plural and in lower case, as in "All tools". */
  noun: string;
  choices: Choice[];
  value: NameList | undefined;
  onChange: (value: NameList | undefined) => void;
}

/** Edits a list of names. A name that is listed but not on offer is shown too, so that it can be taken out. */
export function Checklist({ noun, choices, value, onChange }: ChecklistProps): ReactNode {
  const listed = namesIn(value);
  const all = listed.includes('*');
  const unknown = listed.filter((name) => name !== '*' && !choices.some((choice) => sameName(choice.name, name)));
  const rows: Choice[] = [...choices, ...unknown.map((name) => ({ name }))];

  function set(name: string, on: boolean): void {
    const names = on ? [...listed, name] : listed.filter((other) => !sameName(other, name));
    onChange(names.length > 0 ? names : undefined);
  }

  if (rows.length === 0 && !all) return <p className="muted">There are no {noun} to choose from.</p>;
  return (
    <>
      <SwitchField label={`All ${noun}`} hint="also those added later" value={all} onChange={(on) => set('*', on)} />
      <fieldset className="card checklist" aria-label={noun} disabled={all} hidden={rows.length === 0}>
        {rows.map(({ name, description }) => (
          <label key={name}>
            <input
              type="checkbox"
              checked={listsName(listed, name)}
              onChange={(event) => set(name, event.target.checked)}
            />
            <span className="grow">
              <span className="name">{name}</span> {unknown.includes(name) && <Badge tone="warn">Not on offer</Badge>}
              <span className="two-lines small">{description}</span>
            </span>
          </label>
        ))}
      </fieldset>
    </>
  );
}
