import { createParser } from 'eventsource-parser';
import type { RunEvent } from '#core/api/events';
import type { Run } from '#core/api/runs';
import { BatonError } from '#core/errors';
import { type CallOptions, type Connection, isPassing, route } from './connection.js';

export interface EventOptions extends CallOptions {
  /** The id of the last event that you have. Without it, the events come from the start. */
  after?: string;
}

/** Each stored event once and in order, up to `run.ended`, however often the connection drops. */
export async function* followEvents(
  connection: Connection,
  runId: string,
  { after, signal }: EventOptions,
): AsyncGenerator<RunEvent, void> {
  const backoff = connection.backoff();
  let runHadEnded = false;
  for (;;) {
    const attempt = connection.attempt(signal);
    const resumedAfter = after;
    try {
      attempt.allow(connection.timeoutMs);
      const { body } = await connection.send('GET', route`/v1/runs/${runId}/events`, {
        headers: { accept: 'text/event-stream', ...(after && { 'last-event-id': after }) },
        signal: attempt.signal,
      });
      // An open run may have nothing to say for hours, so being let in counts as progress.
      if (!runHadEnded) backoff.reset();
      for await (const event of readEvents(connection, body, attempt.allow)) {
        signal?.throwIfAborted();
        after = event.id ?? after;
        yield event;
        if (event.type === 'run.ended') return;
      }
      // Closed without `run.ended`: either the gateway is stopping, or `after` already named the last event.
      if (after === resumedAfter) {
        if (runHadEnded) return;
        runHadEnded = (await connection.request<Run>('GET', route`/v1/runs/${runId}`, { signal })).endedAt !== null;
        if (runHadEnded) continue;
      }
      throw new BatonError('unreachable', `Baton at ${connection.url} closed the stream of events early.`, 0);
    } catch (error) {
      signal?.throwIfAborted();
      if (!isPassing(error) || !(await backoff.pause(signal))) throw error;
    } finally {
      attempt.end();
    }
  }
}

async function* readEvents(
  connection: Connection,
  body: Response['body'],
  allow: (ms: number) => void,
): AsyncGenerator<RunEvent, void> {
  if (!body) return;
  const parsed: RunEvent[] = [];
  const parser = createParser({
    onEvent: ({ id, event, data }) => parsed.push({ id, type: event, data: JSON.parse(data) } as RunEvent),
  });
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (;;) {
    allow(connection.timeoutMs);
    const { done, value } = await connection.overNetwork(reader.read());
    if (done) return;
    // The time that the reader spends on an event is not the gateway's silence.
    allow(Infinity);
    parser.feed(value);
    yield* parsed.splice(0);
  }
}
