import { Store } from '../lib/store.js';

const STORAGE_NAME = 'baton.key';

type TabMessage = { type: 'ask' } | { type: 'offer'; key: string } | { type: 'sign-out' };

/** The key lasts as long as the tab. A new tab gets it from an open one, so it is never stored for good. */
export const currentKey = new Store<string | null>(sessionStorage.getItem(STORAGE_NAME));

const otherTabs = new BroadcastChannel(STORAGE_NAME);
const tell = (message: TabMessage): void => otherTabs.postMessage(message);

export function setKey(key: string | null): void {
  if (key === null) sessionStorage.removeItem(STORAGE_NAME);
  else sessionStorage.setItem(STORAGE_NAME, key);
  currentKey.set(key);
}

export function signOut(): void {
  setKey(null);
  tell({ type: 'sign-out' });
}

/** Takes the key of a sign-in link, and takes it out of the address bar. */
function takeKeyFromLink(): void {
  if (!location.hash.startsWith('#key=')) return;
  // A plus is part of the key, not a space.
  const key = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('key');
  history.replaceState(null, '', '#/');
  setKey(key || null);
}

export function restoreKey(): void {
  takeKeyFromLink();
  addEventListener('popstate', takeKeyFromLink);
  otherTabs.onmessage = ({ data }: MessageEvent<TabMessage>) => {
    const key = currentKey.get();
    if (data.type === 'ask' && key !== null) tell({ type: 'offer', key });
    if (data.type === 'offer' && key === null) setKey(data.key);
    if (data.type === 'sign-out') setKey(null);
  };
  if (currentKey.get() === null) tell({ type: 'ask' });
}
