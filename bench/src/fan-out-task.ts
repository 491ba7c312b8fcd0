// The fan-out run: a lead hands the numbers from its input on to workers, who double them, and it adds up their answers.
export const WORKERS = 4;
export const MODEL_CALLS = WORKERS + 2;
export const LEAD_MODEL = `lead/${WORKERS}`;
export const WORKER_MODEL = 'double';

export function expectedAnswer(input: number, workers = WORKERS): string {
  return `answer ${workers * (2 * input + workers - 1)}`;
}
