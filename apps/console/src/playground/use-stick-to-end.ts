import { type RefObject, useEffect, useRef } from 'react';

const NEAR_END_PX = 40;

/** Keeps the end of growing content in sight in the element that scrolls it, unless the reader has scrolled up. */
export function useStickToEnd(): { content: RefObject<HTMLDivElement | null>; scrollToEnd: () => void } {
  const content = useRef<HTMLDivElement>(null);
  const sticks = useRef(true);
  useEffect(() => {
    const scroller = content.current!.parentElement!;
    let lastTop = 0;
    const onScroll = (): void => {
      const { scrollTop, scrollHeight, clientHeight } = scroller;
      if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) sticks.current = true;
      else if (scrollTop < lastTop) sticks.current = false;
      lastTop = scrollTop;
    };
    const observer = new ResizeObserver(() => sticks.current && scroller.scrollTo(0, scroller.scrollHeight));
    observer.observe(content.current!);
    scroller.addEventListener('scroll', onScroll);
    return () => {
      observer.disconnect();
      scroller.removeEventListener('scroll', onScroll);
    };
  }, []);
  return { content, scrollToEnd: () => void (sticks.current = true) };
}
