import type { Failure } from '../api/common.js';
import type { SlotType } from '../documents.js';

/** What a step has to report. Plain JSON: it is stored with the step's session. */
export interface StepContract {
  /** The cases of the switch on this step's verdict, if there is one. */
  verdict?: { cases: string[]; hasDefault: boolean };
  slots: Record<string, SlotType>;
}

export interface StepReport {
  output: string;
  verdict?: string;
  slots?: Record<string, string | string[]>;
}

/** `step` numbers the steps of one flow run in the order in which they were started. */
export type StepEnd = { step: number; report: StepReport } | { step: number; error: Failure };

export type FlowCommand =
  | { type: 'start'; step: number; node: string; item?: number; agent: string; input: string; contract: StepContract }
  | { type: 'stop'; step: number }
  | { type: 'return'; output: string }
  | { type: 'fail'; error: Failure };
