import { useMutation } from '@tanstack/react-query';
import { ArrowUp, Square } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { Button } from '../ui/button.js';
import { ErrorNotice } from '../ui/states.js';

interface ComposerProps {
  placeholder: string;
  /** Set while there is something to stop. */
  onStop?: () => Promise<unknown>;
  /** The text stays in the box unless this resolves. */
  onSend: (text: string) => Promise<unknown>;
  /** Further fields. */
  children?: ReactNode;
}

export function Composer({ placeholder, onStop, onSend, children }: ComposerProps): ReactNode {
  const [text, setText] = useState('');
  const box = useRef<HTMLTextAreaElement>(null);
  const send = useMutation({
    mutationFn: onSend,
    onSuccess: (_, sent) => setText((typed) => (typed.startsWith(sent) ? typed.slice(sent.length) : typed)),
  });
  const stop = useMutation({ mutationFn: async () => onStop?.(), onMutate: () => box.current?.focus() });
  const isReady = text.trim() !== '' && !send.isPending;
  return (
    <form
      className="stack tight"
      onSubmit={(event) => {
        event.preventDefault();
        if (isReady) send.mutate(text);
        box.current?.focus();
      }}
    >
      <ErrorNotice error={send.error ?? stop.error} />
      {children}
      <div className="card composer">
        <textarea
          ref={box}
          aria-label="Message"
          placeholder={placeholder}
          rows={2}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={(event) => {
            // An input method takes Enter to choose a character. Safari says so only through the key code.
            if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing || event.keyCode === 229)
              return;
            event.preventDefault();
            event.currentTarget.form?.requestSubmit();
          }}
        />
        {onStop && (
          <Button icon={Square} busy={stop.isPending} onClick={() => stop.mutate()}>
            Stop
          </Button>
        )}
        <Button type="submit" variant="primary" icon={ArrowUp} busy={send.isPending} disabled={!isReady}>
          Send
        </Button>
      </div>
    </form>
  );
}
