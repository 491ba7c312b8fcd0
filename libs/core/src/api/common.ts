// The gateway's wire types. Times are ISO 8601 strings.

/** @asType integer */
export type Integer = number;

export type Mode = 'debug' | 'release';
export type Delivery = 'immediate' | 'queue' | 'ask';

/** A page may be short, even empty, and still have `next`. */
export interface Page<T> {
  items: T[];
  next?: string;
}

export interface PageQuery {
  cursor?: string;
  limit?: number;
}

/** RFC 9457. */
export interface Problem {
  type: string;
  title: string;
  status: Integer;
  code: string;
  detail: string;
}

export interface Usage {
  turns: Integer;
  inputTokens: Integer;
  outputTokens: Integer;
}

export interface Failure {
  code: string;
  message: string;
}

export interface Budget {
  turns?: Integer;
  tokens?: Integer;
  seconds?: number;
}

export type ResultStatus = 'completed' | 'failed' | 'timeout' | 'cancelled';

/** The end of a piece of work. */
export interface Result {
  status: ResultStatus;
  target: string;
  output?: string;
  error?: Failure;
  /** What a flow step reported. */
  verdict?: string;
  slots?: Record<string, string | string[]>;
  usage: Usage;
  durationMs: Integer;
}
