import type { Stack } from './stack.js';

const ID = /(?<![\w-])[rswk][0-9a-f][\w-]{16}(?![\w-])/;
const RECORD = new RegExp(`^(baton:\\{\\d+\\}:)(${ID.source}~?)(:.*)?$`);
/** All that a record may have beside it when nothing is open. */
const AT_REST = { r: ['', ':events'], s: ['', ':log', ':mail'], k: [''], w: [] };

/** For a store in which no run is open: the keys, and the members of shared sets, that belong to nothing. */
export async function leftovers(stack: Stack): Promise<string[]> {
  const keys = new Set(await stack.servers.keys('baton:{*'));
  const inspect = async (key: string): Promise<string[]> => {
    const [, shard, id, suffix = ''] = RECORD.exec(key) ?? [];
    if (id) {
      if (!keys.has(shard + id) || !AT_REST[id[0]].includes(suffix)) return [key];
      if (id[0] !== 's' || suffix) return [];
      const [state, lasting] = await stack.redis.hmget(key, 'state', 'lasting');
      return state === 'idle' && lasting ? [] : [`${key} is ${state}`];
    }
    if (/:(open|waiting|held|debug|pauses)(:tokens)?$|:requests:/.test(key)) return [key];
    const type = await stack.redis.type(key);
    if (type !== 'zset' && type !== 'set') return [];
    const members = await (type === 'set' ? stack.redis.smembers(key) : stack.redis.zrange(key, 0, '-1'));
    const prefix = key.slice(0, key.indexOf('}:') + 2);
    const isStray = (member: string) =>
      /^(turn|budget):/.test(member) || (ID.test(member) && !keys.has(prefix + ID.exec(member)![0]));
    return members.filter(isStray).map((member) => `${member} in ${key}`);
  };
  return (await Promise.all([...keys].map(inspect))).flat();
}
