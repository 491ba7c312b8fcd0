import type { ClientOptions } from 'openai';
import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici';

/** The `fetchOptions` of a call, which `openai` passes through to its `fetch`. */
export interface HandlerOptions {
  handler: Dispatcher.DispatchHandler;
}

const LOOPBACK = 'localhost,127.0.0.1,[::1]';

/** Keep-alive connections, through the proxy that the variables name. Silence is timed by each exchange. */
export function openConnections(variables: NodeJS.ProcessEnv): Dispatcher {
  const options = { headersTimeout: 0, bodyTimeout: 0 };
  const httpProxy = variables.http_proxy || variables.HTTP_PROXY || '';
  const httpsProxy = variables.https_proxy || variables.HTTPS_PROXY || '';
  const exempt = variables.no_proxy || variables.NO_PROXY || '';
  if (!(httpProxy || httpsProxy) || exempt.trim() === '*') return new Agent(options);
  return new EnvHttpProxyAgent({ ...options, httpProxy, httpsProxy, noProxy: `${exempt},${LOOPBACK}` });
}

/**
 * A `fetch` for `openai` that sends the request and gives the response, good or bad, to the call's own handler.
 * Web streams cost more than all the rest of a call, and `openai` drops the error bodies of several providers.
 */
export function fetchInto(connections: Dispatcher): NonNullable<ClientOptions['fetch']> {
  const handedOver = Promise.resolve(new Response(null, { status: 202 }));
  return (url, init) => {
    const { handler, headers, body } = init as HandlerOptions & { headers: Headers; body: string };
    const { origin, pathname, search } = new URL(url as string);
    connections.dispatch(
      { origin, path: pathname + search, method: 'POST', headers: [...headers].flat(), body },
      handler,
    );
    return handedOver;
  };
}
