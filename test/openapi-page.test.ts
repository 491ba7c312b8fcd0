import { expect } from '@jest/globals';
import { browserTest, useConsole } from './support/browser.js';
import { useStack } from './support/use-stack.js';

const stack = useStack();
const open = useConsole(stack);

browserTest('/docs calls a route with the key that is typed in, and asks nothing of other hosts', async () => {
  const { key } = await stack.tenant();
  const { page } = await open(key);
  await page.goto(`${stack.url}/docs`);
  const press = (name: string) => page.getByRole('button', { name }).first().click();
  await press('Authorize');
  await page.getByRole('textbox').fill(key);
  await press('Apply credentials');
  await press('Close');
  await page.getByText('/v1/me', { exact: true }).click();
  await press('Try it out');
  const [response] = await Promise.all([page.waitForResponse('**/v1/me'), press('Execute')]);
  expect(await response.json()).toMatchObject({ user: 'ada' });
});
