import { log } from '#service/log';
import type { Tracer } from './tracer.js';

/** Gives nothing, and loads nothing of OpenTelemetry, unless its standard variables ask for traces. */
export async function loadTracer(variables: NodeJS.ProcessEnv, serviceName: string): Promise<Tracer | undefined> {
  const read = (name: string): string | undefined => variables[`OTEL_${name}`]?.trim().toLowerCase() || undefined;
  const readOtlp = (name: string): string | undefined =>
    read(`EXPORTER_OTLP_TRACES_${name}`) ?? read(`EXPORTER_OTLP_${name}`);
  const exporter = read('TRACES_EXPORTER') ?? (readOtlp('ENDPOINT') ? 'otlp' : 'none');
  if (exporter === 'none' || read('SDK_DISABLED') === 'true') return undefined;

  const protocol = readOtlp('PROTOCOL') ?? 'http/protobuf';
  if (exporter !== 'otlp' || (protocol !== 'http/protobuf' && protocol !== 'http/json')) {
    log.warn({ exporter, protocol }, 'Traces are off: the exporter must be otlp, over http/protobuf or http/json');
    return undefined;
  }
  const [{ Tracer }, { OTLPTraceExporter }] = await Promise.all([
    import('./tracer.js'),
    protocol === 'http/json'
      ? import('@opentelemetry/exporter-trace-otlp-http')
      : import('@opentelemetry/exporter-trace-otlp-proto'),
  ]);
  return new Tracer(new OTLPTraceExporter(), serviceName);
}
