import { ListFilter, Search } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useId, useState } from 'react';
import { Field } from './fields.js';

interface ControlProps<Value> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
}

interface ChoiceProps<Value extends string> extends ControlProps<Value> {
  /** Labels by value. */
  options: Record<Value, string>;
}

export function Switch({ label, value, onChange }: ControlProps<boolean>): ReactNode {
  return (
    <button
      type="button"
      role="switch"
      className="switch"
      aria-label={label}
      aria-checked={value}
      onClick={() => onChange(!value)}
    />
  );
}

export function SwitchField({ hint, ...control }: ControlProps<boolean> & { hint?: string }): ReactNode {
  return (
    <label className="row">
      <Switch {...control} />
      <span className="grow">
        {control.label} {hint && <span className="muted">· {hint}</span>}
      </span>
    </label>
  );
}

export function SearchBox({ label, value, onChange }: ControlProps<string>): ReactNode {
  return (
    <div className="search">
      <Search />
      <input
        type="search"
        className="input"
        aria-label={label}
        placeholder={label}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </div>
  );
}

const TYPING_PAUSE_MS = 300;

/** A filter that the gateway applies, so it is passed on only when the typing pauses. */
export function FilterBox({ label, value, onChange }: ControlProps<string>): ReactNode {
  const [typed, setTyped] = useState<string>();
  const passOn = useEffectEvent((text: string) => onChange(text.trim()));
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(passOn, TYPING_PAUSE_MS, typed);
    return () => clearTimeout(timer);
  }, [typed]);
  function onBlur(): void {
    if (typed !== undefined) onChange(typed.trim());
    setTyped(undefined);
  }
  return (
    <div className="search narrow">
      <ListFilter />
      <input
        type="search"
        className="input"
        aria-label={label}
        placeholder={label}
        value={typed ?? value}
        onChange={(event) => setTyped(event.target.value)}
        onBlur={onBlur}
      />
    </div>
  );
}

export function Segmented<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>): ReactNode {
  const name = useId();
  return (
    <div className="segmented" role="radiogroup" aria-label={label}>
      {(Object.keys(options) as Value[]).map((option) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {options[option]}
        </label>
      ))}
    </div>
  );
}

export function Select<Value extends string>({
  label,
  value,
  options,
  onChange,
  id,
}: ChoiceProps<Value> & { id?: string }): ReactNode {
  return (
    <select
      id={id}
      className="input fit"
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.target.value as Value)}
    >
      {Object.entries<string>(options).map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function SelectField<Value extends string>(props: ChoiceProps<Value>): ReactNode {
  return <Field label={props.label}>{({ id }) => <Select id={id} {...props} />}</Field>;
}
