import type { ReactNode } from 'react';
import type { Mode } from '#core/api/common';
import { Badge } from './badge.js';
import { Segmented } from './controls.js';

export const MODES: Record<Mode, string> = { debug: 'Debug', release: 'Release' };

export function ModeBadge({ mode }: { mode: Mode }): ReactNode {
  return <Badge title={mode === 'debug' ? 'Uses the drafts' : 'Uses what is published'}>{MODES[mode]}</Badge>;
}

export function ModeSwitch(props: { value: Mode; onChange: (mode: Mode) => void }): ReactNode {
  return <Segmented label="Mode" options={MODES} {...props} />;
}
