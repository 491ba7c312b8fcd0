// Writes docs/schemas from the classes that validate the files. Build first.
import { writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { jsonSchemaOf, SCHEMA_FILES } from '#catalog/json-schema';

for (const [file, fields] of Object.entries(SCHEMA_FILES)) {
  const target = new URL(`../../../docs/schemas/${file.replace('.json', '.schema.json')}`, import.meta.url);
  const style = { ...(await resolveConfig(target)), parser: 'json' };
  writeFileSync(target, await format(JSON.stringify(jsonSchemaOf(fields, file)), style));
}
