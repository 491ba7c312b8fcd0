import type { ReactNode } from 'react';
import type { Result } from '#core/api/common';
import type { Piece, Wait } from '#core/api/runs';
import { formatCount, formatDuration, formatJson } from '../lib/format.js';
import { LineList } from '../transcript/line-list.js';
import { Streaming } from '../transcript/line-view.js';
import { Markdown } from '../ui/markdown.js';
import { Facts, Labelled } from '../ui/page.js';
import { Notice } from '../ui/states.js';
import { StatusBadge } from '../ui/status.js';
import { Verbatim } from '../ui/verbatim.js';
import { FailureNotice } from './failure-notice.js';
import type { RunLine, RunView } from './run-log.js';
import { kindLabel, statusOf, waitLabel } from './wording.js';

function ResultView({ result }: { result: Result }): ReactNode {
  const { output, verdict, slots = {} } = result;
  return (
    <Labelled label="Result">
      <FailureNotice {...result} />
      {output ? <Markdown text={output} /> : !result.error && <p className="muted">No text.</p>}
      {verdict && <Facts facts={{ Verdict: verdict }} />}
      {Object.keys(slots).length > 0 && <Verbatim code text={formatJson(slots)} />}
    </Labelled>
  );
}

/** What lies between the prompt and the Result, which are shown on their own. */
function activityOf({ id, prompt, result }: Piece, lines: RunLine[]): RunLine[] {
  const own = lines.filter(({ work }) => work === id);
  const says = (line: RunLine | undefined, text: string | undefined): boolean =>
    !!line && 'text' in line && line.text === text;
  return own.slice(says(own[0], prompt) ? 1 : 0, says(own.at(-1), result?.output) ? -1 : undefined);
}

export function PiecePanel({ piece, wait, view }: { piece: Piece; wait: Wait | undefined; view: RunView }): ReactNode {
  const { usage, result, prompt } = piece;
  const activity = activityOf(piece, view.lines);
  const streaming = result || wait?.on === 'mailbox' ? undefined : view.streaming.get(piece.session);
  return (
    <aside className="card padded stack piece-panel" aria-label="Selected work" tabIndex={0}>
      <header>
        <div className="row">
          <h2 className="grow">{piece.target}</h2>
          <StatusBadge status={statusOf(piece, wait)} />
        </div>
        <p className="muted small">{[kindLabel(piece), piece.description].filter(Boolean).join(' · ')}</p>
      </header>
      {!result && wait && (
        <Notice tone={statusOf(piece, wait) === 'waiting' ? 'warn' : 'accent'}>
          {[`${waitLabel(wait)}.`, wait.detail].filter(Boolean).join('\n')}
        </Notice>
      )}
      <Facts
        facts={{
          Turns: formatCount(usage.turns),
          'Tokens in': formatCount(usage.inputTokens),
          'Tokens out': formatCount(usage.outputTokens),
          Time: result && formatDuration(result.durationMs),
        }}
      />
      {prompt && (
        <Labelled label="Prompt">
          <Verbatim text={prompt} />
        </Labelled>
      )}
      {result && <ResultView result={result} />}
      {(activity.length > 0 || streaming) && (
        <Labelled label="Activity">
          <LineList lines={activity} />
          <Streaming text={streaming} />
        </Labelled>
      )}
    </aside>
  );
}
