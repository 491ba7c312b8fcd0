import { createParser } from 'eventsource-parser';
import { NOTHING_FOLLOWS, type RunEvent } from '#core/api/events';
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
  for (;;) {
    const attempt = connection.attempt(signal);
    try {
      attempt.allow(connection.timeoutMs);
      const { body } = await connection.send('GET', route`/v1/runs/${runId}/events`, {
        headers: { accept: 'text/event-stream', ...(after && { 'last-event-id': after }) },
        signal: attempt.signal,
      });
      // An open run may have nothing to say for hours, so being let in counts as progress.
      backoff.reset();
      for await (const event of readEvents(connection, body, attempt.allow)) {
        signal?.throwIfAborted();
        if (event === NOTHING_FOLLOWS) return;
        after = event.id ?? after;
        yield event;
        if (event.type === 'run.ended') return;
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
): AsyncGenerator<RunEvent | typeof NOTHING_FOLLOWS, void> {
  if (!body) return;
  const parsed: (RunEvent | typeof NOTHING_FOLLOWS)[] = [];
  const parser = createParser({
    onEvent: ({ id, event, data }) => parsed.push({ id, type: event, data: JSON.parse(data) } as RunEvent),
    onComment: (comment) => comment === NOTHING_FOLLOWS && parsed.push(comment),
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
