import type { ClientOptions } from 'openai';
import type { Dispatcher } from 'undici';

/** The `fetchOptions` of a call, which `openai` passes through to its `fetch`. */
export interface HandlerOptions {
  handler: Dispatcher.DispatchHandler;
}

/**
 * A `fetch` for `openai` that sends the request and gives the response, good or bad, to the call's own handler.
 * Web streams cost more than all the rest of a call, and `openai` drops the error bodies of several providers.
 */
export function dispatchingFetch(connections: Dispatcher): NonNullable<ClientOptions['fetch']> {
  const handedOver = Promise.resolve(new Response(null, { status: 202 }));
  return (url, init) => {
    const { handler, headers, body } = init as HandlerOptions & { headers: Headers; body: string };
    const { origin, pathname, search } = new URL(url as string);
    connections.dispatch({ origin, path: pathname + search, method: 'POST', headers, body }, handler);
    return handedOver;
  };
}
