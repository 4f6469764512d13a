import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';

/** The time since `since`, counting on by itself: a slow model may send no news for minutes. */
export function Elapsed({ since }: { since: number }): VNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.floor((now - since) / 1000));
  const minutes = seconds < 60 ? '' : `${Math.floor(seconds / 60)} min `;
  return <span role="timer">{`${minutes}${seconds % 60} s elapsed`}</span>;
}
