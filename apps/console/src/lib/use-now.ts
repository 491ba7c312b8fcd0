import { useEffect, useState } from 'react';

/** The time, renewed at this interval. With `false` the clock stands still. */
export function useNow(everyMs: number | false): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (everyMs === false) return;
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}
