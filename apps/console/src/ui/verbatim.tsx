import type { ReactNode } from 'react';

/** A text as it is. It takes the focus, so that a long one can be scrolled by keyboard. */
export function Verbatim({ text, code }: { text: string; code?: boolean }): ReactNode {
  const Tag = code ? 'pre' : 'div';
  return (
    <Tag className="verbatim" tabIndex={0}>
      {text}
    </Tag>
  );
}
