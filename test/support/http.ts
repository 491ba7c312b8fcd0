export interface Sending {
  key?: string;
  /** Text and bytes are sent as they are. */
  body?: unknown;
  headers?: Record<string, string>;
}

/** One request with no client in between. `route` is a method and a path. */
export async function send(url: string, route: string, { key, body, headers }: Sending = {}) {
  const [method, path] = route.split(' ');
  const response = await fetch(url + path, {
    method,
    headers: { ...(key && { authorization: `Bearer ${key}` }), ...headers },
    body: typeof body === 'string' || body instanceof Buffer ? (body as string) : JSON.stringify(body),
    redirect: 'manual',
  });
  const text = await response.text();
  const isJson = /json/.test(response.headers.get('content-type') ?? '') && text !== '';
  return { status: response.status, headers: response.headers, text, json: isJson ? JSON.parse(text) : undefined };
}

/** The status and code with which the gateway refused a client's call. */
export function refusal(call: Promise<unknown>): Promise<string> {
  return call.then(
    () => 'not refused',
    ({ status, code }) => `${status} ${code}`,
  );
}

/** Each operation of an API description, under its method and path. */
export function operationsOf({ paths }: any): Record<string, any> {
  return Object.fromEntries(
    Object.entries<object>(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => [`${method.toUpperCase()} ${path}`, operation]),
    ),
  );
}
