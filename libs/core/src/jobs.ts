export const QUEUES = ['coordinator', 'worker', 'mail', 'mail-ask', 'flow'] as const;
export type QueueName = (typeof QUEUES)[number];

/** All that a job says is: look at this session. */
export interface JobRef {
  queue: QueueName;
  session: string;
  /** Different each time that the session becomes ready. */
  wake: string;
}

/** The rest is for people who watch the queues. */
export interface Job extends JobRef {
  agent: string;
  run: string;
}
