import type { ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';

/** A relative address would point into the console, where `#key=` signs in. */
function outsideOnly(url: string): string | undefined {
  return /^(https?:\/\/|mailto:)/i.test(url) ? url : undefined;
}

function OutsideLink({ href, children }: { href?: string; children?: ReactNode }): ReactNode {
  if (!href) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

const components: Components = {
  a: OutsideLink,
  // Loading an image would send its address, and whatever a model was tricked into putting there, to a stranger.
  img: ({ src, alt }) => <OutsideLink href={src}>{alt ? `Image: ${alt}` : 'Image'}</OutsideLink>,
};

/** Renders a model's text. HTML in it stays text. */
export default function MarkdownText({ text }: { text: string }): ReactNode {
  return (
    <ReactMarkdown remarkPlugins={[remarkGfm]} components={components} urlTransform={outsideOnly}>
      {text}
    </ReactMarkdown>
  );
}
