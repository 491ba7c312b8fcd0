import type { Failure } from '../api/common.js';
import type { SlotType } from '../documents.js';

/** The cases of the switches on one value. */
export interface Choice {
  cases: string[];
  hasDefault: boolean;
}

/** What a step has to report. Plain JSON: it is stored with the step's session. */
export interface StepContract {
  /** Present if a switch reads this step's verdict. */
  verdict?: Choice;
  /** A slot that is only ever inserted into inputs may be of `any` type. */
  slots: Record<string, SlotType | 'any'>;
  /** The slots that a switch reads. */
  choices?: Record<string, Choice>;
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

/** `path` is the place in flow.json, such as `nodes.plan.onComplete`. */
export interface FlowProblem {
  path: string;
  message: string;
  warning?: boolean;
}
