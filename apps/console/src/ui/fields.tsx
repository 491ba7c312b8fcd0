import { type ComponentProps, type ReactNode, useId } from 'react';

interface Labelling {
  label: string;
  hint?: string;
}

interface FieldProps extends Labelling {
  children: (control: { id: string; 'aria-describedby'?: string }) => ReactNode;
}

export function Field({ label, hint, children }: FieldProps): ReactNode {
  const id = useId();
  const hintId = hint && `${id}-hint`;
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, 'aria-describedby': hintId })}
      {hint && (
        <p id={hintId} className="muted small">
          {hint}
        </p>
      )}
    </div>
  );
}

type ControlProps<Tag extends 'input' | 'textarea', Value> = Labelling &
  Omit<ComponentProps<Tag>, 'value' | 'onChange'> & { value: Value | undefined; onChange: (value: Value) => void };

export function TextField({ label, hint, value, onChange, ...rest }: ControlProps<'input', string>): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <input
          className="input"
          value={value ?? ''}
          onChange={(event) => onChange(event.target.value)}
          {...control}
          {...rest}
        />
      )}
    </Field>
  );
}

export function TextArea({ label, hint, value, onChange, ...rest }: ControlProps<'textarea', string>): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <textarea
          className="input"
          value={value ?? ''}
          onChange={(event) => onChange(event.target.value)}
          {...control}
          {...rest}
        />
      )}
    </Field>
  );
}

/** An empty field is undefined. */
export function NumberField({ value, onChange, ...rest }: ControlProps<'input', number | undefined>): ReactNode {
  return (
    <TextField
      type="number"
      value={value?.toString()}
      onChange={(text) => onChange(text === '' ? undefined : Number(text))}
      {...rest}
    />
  );
}

export function Suggestions({ id, values }: { id: string; values: readonly string[] }): ReactNode {
  return (
    <datalist id={id}>
      {values.map((value) => (
        <option key={value} value={value} />
      ))}
    </datalist>
  );
}

/** A text field that offers some values and takes any. */
export function SuggestField({
  suggestions,
  ...rest
}: ControlProps<'input', string> & { suggestions: readonly string[] }): ReactNode {
  const list = useId();
  return (
    <>
      <TextField list={list} autoComplete="off" {...rest} />
      <Suggestions id={list} values={suggestions} />
    </>
  );
}
