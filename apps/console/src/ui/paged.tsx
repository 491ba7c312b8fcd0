import { useInfiniteQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Listing, Page } from '#client/index';
import { Button } from './button.js';
import { Loaded } from './states.js';

interface PagedProps<Item> {
  queryKey: unknown[];
  listing: Listing<Item>;
  refreshMs?: number;
  children: (items: Item[]) => ReactNode;
}

/** A filtered page may be empty and still have more behind it. */
async function nextWithItems<Item>(listing: Listing<Item>, cursor?: string): Promise<Page<Item>> {
  const page = await listing.page(cursor);
  return page.items.length === 0 && page.next ? nextWithItems(listing, page.next) : page;
}

/** A list that may be long, fetched a page at a time. */
export function Paged<Item>({ queryKey, listing, refreshMs, children }: PagedProps<Item>): ReactNode {
  const query = useInfiniteQuery({
    queryKey: ['paged', ...queryKey],
    queryFn: ({ pageParam }) => nextWithItems(listing, pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    ...(refreshMs && { refetchInterval: refreshMs }),
  });
  return (
    <Loaded query={query}>
      {({ pages }) => (
        <>
          {children(pages.flatMap((page) => page.items))}
          {query.hasNextPage && (
            <Button busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
              Show more
            </Button>
          )}
        </>
      )}
    </Loaded>
  );
}
