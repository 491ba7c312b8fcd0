import { expect, jest, test } from '@jest/globals';
import { log } from '#service/log';
import { loadTracer } from './tracing.js';

const ENDPOINT = { OTEL_EXPORTER_OTLP_ENDPOINT: 'http://127.0.0.1:1' };

test.each([
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: ' ', OTEL_SERVICE_NAME: 'baton' }, 0],
  [{ ...ENDPOINT, OTEL_SDK_DISABLED: 'TRUE' }, 0],
  [{ ...ENDPOINT, OTEL_TRACES_EXPORTER: 'none' }, 0],
  [{ ...ENDPOINT, OTEL_TRACES_EXPORTER: 'zipkin' }, 1],
  [{ ...ENDPOINT, OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' }, 1],
])('%j leaves traces off, with %d warnings', async (variables, warnings) => {
  const warn = jest.spyOn(log, 'warn').mockReset();
  expect(await loadTracer(variables, 'baton')).toBeUndefined();
  expect(warn).toHaveBeenCalledTimes(warnings);
});
