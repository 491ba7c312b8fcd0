export const SERVICES = ['gateway', 'coordinator', 'worker', 'mail-router', 'flow-trigger'] as const;
export type Service = (typeof SERVICES)[number];
