import { lazy, memo, type ReactNode, Suspense } from 'react';
import { Verbatim } from './verbatim.js';

const MarkdownText = lazy(() => import('./markdown-text.js'));

/** Parsing takes long enough to freeze the page on huge texts, so those are shown as they are. */
const LONGEST_PARSED = 100_000;

export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  if (text.length > LONGEST_PARSED) return <Verbatim text={text} />;
  return (
    <div className="markdown">
      <Suspense fallback={<p>{text}</p>}>
        <MarkdownText text={text} />
      </Suspense>
    </div>
  );
});
