import type { ReactNode } from 'react';
import type { Mode, ParamValue } from '#client/index';
import { useDefinition } from '../catalog/queries.js';
import { SelectField } from '../ui/controls.js';
import { NumberField, TextField } from '../ui/fields.js';

export type Params = Record<string, ParamValue>;

interface FlowParamsProps {
  name: string;
  mode: Mode;
  value: Params;
  onChange: (params: Params) => void;
}

/** A param that is left empty is not sent, and gets its default. */
export function FlowParams({ name, mode, value, onChange }: FlowParamsProps): ReactNode {
  const declared = Object.entries(useDefinition({ kind: 'flow', name }, mode).data?.params ?? {});
  const given = new Map(Object.entries(value));
  function set(param: string, to: ParamValue | undefined): void {
    if (to === undefined) given.delete(param);
    else given.set(param, to);
    onChange(Object.fromEntries(given));
  }
  return (
    <div className="params" hidden={declared.length === 0}>
      {declared.map(([param, { type, description, min, max, default: preset }]) => {
        const text = given.get(param)?.toString() ?? '';
        const field = {
          label: param,
          title: description,
          placeholder: preset?.toString(),
          required: preset === undefined,
        };
        if (type === 'int')
          return (
            <NumberField
              key={param}
              {...field}
              min={min}
              max={max}
              value={given.get(param) as number}
              onChange={(number) => set(param, number)}
            />
          );
        if (type === 'string')
          return <TextField key={param} {...field} value={text} onChange={(typed) => set(param, typed || undefined)} />;
        const options = { '': preset === undefined ? 'Choose' : `Default (${preset})`, true: 'true', false: 'false' };
        return (
          <SelectField<string>
            key={param}
            label={param}
            options={options}
            value={text}
            onChange={(choice) => set(param, choice ? choice === 'true' : undefined)}
          />
        );
      })}
    </div>
  );
}
