import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { type ReactNode, useSyncExternalStore } from 'react';
import { messageOf } from '#core/errors';
import { Store } from '../lib/store.js';
import { IconButton } from './button.js';

interface Toast {
  tone: 'good' | 'bad';
  text: string;
}

const SHOWN_MS = { good: 4000, bad: 12_000 };
const toasts = new Store<Toast[]>([]);

function dismiss(toast: Toast): void {
  toasts.set(toasts.get().filter((other) => other !== toast));
}

function show(toast: Toast): void {
  toasts.set([...toasts.get().filter(({ text }) => text !== toast.text), toast].slice(-3));
  setTimeout(() => dismiss(toast), SHOWN_MS[toast.tone]);
}

export function announce(text: string): void {
  show({ tone: 'good', text });
}

export function announceFailure(what: string, error: unknown): void {
  show({ tone: 'bad', text: `${what} ${messageOf(error)}` });
}

export function Toasts(): ReactNode {
  return (
    <div className="toasts" aria-live="polite">
      {useSyncExternalStore(toasts.subscribe, toasts.get).map((toast) => (
        <div
          key={toast.text}
          className="card toast"
          data-tone={toast.tone}
          role={toast.tone === 'bad' ? 'alert' : 'status'}
        >
          {toast.tone === 'bad' ? <CircleAlert className="toned" /> : <CircleCheck className="toned" />}
          <span className="grow">{toast.text}</span>
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(toast)} />
        </div>
      ))}
    </div>
  );
}
