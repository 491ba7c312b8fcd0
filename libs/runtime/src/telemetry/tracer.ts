// Spans hold names, ids, counts and error codes. Error messages stay out, since they may quote a prompt.
import { AsyncLocalStorage } from 'node:async_hooks';
import * as otel from '@opentelemetry/api';
import { parseTraceParent, setGlobalErrorHandler } from '@opentelemetry/core';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor, type SpanExporter } from '@opentelemetry/sdk-trace-node';
import { messageOf } from '#core/errors';
import { log } from '#service/log';
import { waitAtMost } from '#tools/wait-at-most';

const FLUSH_MS = 2000;

export interface SpanPlan {
  name: string;
  kind?: keyof typeof otel.SpanKind;
  attributes: otel.Attributes;
}

export class Span {
  constructor(private readonly span: otel.Span) {}

  get traceparent(): string {
    const { traceId, spanId, traceFlags } = this.span.spanContext();
    return `00-${traceId}-${spanId}-0${traceFlags}`;
  }

  fail(code: string): void {
    this.span.setStatus({ code: otel.SpanStatusCode.ERROR }).setAttribute('error.type', code);
  }

  end(attributes: otel.Attributes = {}): void {
    this.span.setAttributes(attributes).end();
  }
}

/** OpenTelemetry, with a provider of its own: the global one is left to tool modules. */
export class Tracer {
  /** The `traceparent` header of the request that is being served. */
  readonly incoming = new AsyncLocalStorage<string>();
  private readonly provider: BasicTracerProvider;
  private readonly tracer: otel.Tracer;

  constructor(exporter: SpanExporter, serviceName: string) {
    const resource = defaultResource()
      .merge(resourceFromAttributes({ 'service.name': serviceName, 'process.pid': process.pid }))
      .merge(detectResources({ detectors: [envDetector] }));
    this.provider = new BasicTracerProvider({ resource, spanProcessors: [new BatchSpanProcessor(exporter)] });
    this.tracer = this.provider.getTracer('baton');
    setGlobalErrorHandler((error) => log.warn({ reason: messageOf(error) }, 'Spans could not be exported'));
  }

  /** Without a valid `traceparent`, the span begins a trace. */
  start({ name, kind = 'INTERNAL', attributes }: SpanPlan, traceparent = ''): Span {
    const parent = parseTraceParent(traceparent);
    const context = parent
      ? otel.trace.setSpanContext(otel.ROOT_CONTEXT, { ...parent, isRemote: true })
      : otel.ROOT_CONTEXT;
    return new Span(this.tracer.startSpan(name, { kind: otel.SpanKind[kind], attributes }, context));
  }

  /** Sends what is left, but a collector that is away does not hold up the exit. */
  close(): Promise<void> {
    return waitAtMost(this.provider.shutdown(), FLUSH_MS);
  }
}
