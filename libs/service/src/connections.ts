import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici';

const LOOPBACK = 'localhost,127.0.0.1,[::1]';

/** Keep-alive connections, through the proxy that the variables name. Callers set their own time limits. */
export function openConnections(variables: NodeJS.ProcessEnv): Dispatcher {
  const options = { headersTimeout: 0, bodyTimeout: 0 };
  const httpProxy = withScheme(variables.http_proxy || variables.HTTP_PROXY || '');
  const httpsProxy = withScheme(variables.https_proxy || variables.HTTPS_PROXY || '');
  const exempt = variables.no_proxy || variables.NO_PROXY || '';
  if (!(httpProxy || httpsProxy) || exempt.trim() === '*') return new Agent(options);
  return new EnvHttpProxyAgent({ ...options, httpProxy, httpsProxy, noProxy: `${exempt},${LOOPBACK}` });
}

function withScheme(proxy: string): string {
  return !proxy || proxy.includes('://') ? proxy : `http://${proxy}`;
}
