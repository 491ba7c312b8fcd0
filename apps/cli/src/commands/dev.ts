import { develop } from '../dev/develop.js';
import { say } from '../terminal/say.js';

export async function dev(workspace: string): Promise<void> {
  await develop({ workspace, variables: process.env }, async ({ announce }) => {
    announce();
    say('Watching for changes. Ctrl-C stops.');
    return undefined;
  });
}
