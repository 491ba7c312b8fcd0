/** A turn fails once this many processes have died on it. */
export const MOST_DEATHS = 5;

/** About the root of the usual concurrency, which makes groups and lone turns take equally long. */
const GROUP_SIZE = 32;

/**
 * A turn that kills its process takes the turns beside it along, again and again. Such suspects run in small groups, so
 * that most are soon cleared, and for their last try each runs without any other, so that only the guilty one fails.
 */
export class Quarantine {
  private room = GROUP_SIZE;

  /** Does nothing if there is no room. The turn comes by again. */
  async admit(deaths: number, run: () => Promise<void>): Promise<void> {
    const needed = deaths >= MOST_DEATHS ? 0 : deaths === MOST_DEATHS - 1 ? GROUP_SIZE : 1;
    if (needed > this.room) return;
    this.room -= needed;
    try {
      await run();
    } finally {
      this.room += needed;
    }
  }
}
