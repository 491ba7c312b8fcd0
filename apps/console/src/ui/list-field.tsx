import { X } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import { sameName } from '#core/names';
import { IconButton } from './button.js';
import { Field, Suggestions } from './fields.js';

interface ListFieldProps {
  label: string;
  hint?: string;
  placeholder?: string;
  suggestions?: readonly string[];
  value: string[];
  onChange: (value: string[]) => void;
}

/** An ordered list of names. Leaving the field adds what was typed, as Enter does, so that it is not lost on saving. */
export function ListField({ label, hint, placeholder, suggestions = [], value, onChange }: ListFieldProps): ReactNode {
  const list = useId();
  const [typed, setTyped] = useState('');

  function add(): void {
    const name = typed.trim();
    if (name && !value.some((entry) => sameName(entry, name))) onChange([...value, name]);
    setTyped('');
  }

  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <div className="row">
          {value.map((entry) => (
            <span key={entry} className="chip">
              <span className="clip">{entry}</span>
              <IconButton
                icon={X}
                label={`Remove ${entry}`}
                onClick={() => onChange(value.filter((other) => other !== entry))}
              />
            </span>
          ))}
          <input
            {...control}
            className="input grow"
            list={list}
            autoComplete="off"
            placeholder={placeholder ?? 'Type a name and press Enter'}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
            onBlur={add}
            onKeyDown={(event) => {
              if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
              event.preventDefault();
              add();
            }}
          />
          <Suggestions id={list} values={suggestions} />
        </div>
      )}
    </Field>
  );
}
