const MIB = 1024 * 1024;

export const LIMITS = {
  requestBytes: 4 * MIB,
  fileBytes: MIB,
  mailBytes: MIB,
  unreadMails: 10_000,
  callsPerTurn: 128,
  flowNodes: 500,
  fanoutItems: 1_000,
  chatMessages: 10_000,
  openRuns: 50_000,
  nameLength: 128,
  pageSize: 1_000,
} as const;

export const DEFAULT_BUDGET_TURNS = 500;
export const DEFAULT_PAGE_SIZE = 50;
