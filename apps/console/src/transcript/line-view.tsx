import { CornerDownLeft, Mail, Wrench } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { formatJson, jsonObjectIn } from '../lib/format.js';
import { Badge } from '../ui/badge.js';
import { Fold } from '../ui/fold.js';
import { Markdown } from '../ui/markdown.js';
import { StatusIcon } from '../ui/status.js';
import { Verbatim } from '../ui/verbatim.js';
import type { Line } from './lines.js';

function Payload({ text }: { text: string }): ReactNode {
  const object = jsonObjectIn(text);
  return <Verbatim code text={object ? formatJson(object) : text} />;
}

function ToolCall({ name, arguments: args, result }: Line & { type: 'tool' }): ReactNode {
  const gist = Object.values(jsonObjectIn(args) ?? {}).filter((value) => typeof value === 'string');
  const failed = result !== undefined && jsonObjectIn(result)?.status === 'failed';
  return (
    <Fold
      summary={
        <>
          {result === undefined ? <StatusIcon status="running" /> : <Wrench />}
          <span className="name">{name}</span>
          <span className="clip">{gist.join(' · ').slice(0, 200)}</span>
          {failed && <Badge tone="bad">Failed</Badge>}
        </>
      }
    >
      <h3>Arguments</h3>
      <Payload text={args} />
      {result !== undefined && (
        <>
          <h3>Result</h3>
          <Payload text={result} />
        </>
      )}
    </Fold>
  );
}

export const LineView = memo(function LineView({ line }: { line: Line }): ReactNode {
  switch (line.type) {
    case 'user':
      return <div className="bubble">{line.text}</div>;
    case 'assistant':
      return <Markdown text={line.text} />;
    case 'tool':
      return <ToolCall {...line} />;
    case 'mail':
      return (
        <div className="letter">
          <p className="row muted small">
            <Mail /> From {line.from}
          </p>
          <Markdown text={line.text} />
        </div>
      );
    case 'result':
      return (
        <Fold
          summary={
            <>
              <CornerDownLeft />
              <span className="clip">Result from {line.target}</span>
            </>
          }
        >
          <Payload text={line.text} />
        </Fold>
      );
  }
});

/** What a model is writing at this moment. */
export function Streaming({ text }: { text: string | undefined }): ReactNode {
  return (
    text && (
      <div className="streaming" aria-busy>
        <Markdown text={text} />
      </div>
    )
  );
}
