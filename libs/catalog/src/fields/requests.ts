import { IsBoolean, IsInt, Max, Min } from 'class-validator';
import { type ApplyRequest, type FileVersion, UPLOAD_LIMITS, type WorkspaceChange } from '#core/api/catalog';
import type { DefinitionKind } from '#core/documents';
import { KINDS } from '../kinds.js';
import { Field, fields } from '../validation/field.js';
import { anyObject, listOf, name, oneOf, refined, text, textLike } from '../validation/shapes.js';
import { audience, names } from './common.js';

export const uploadId = textLike(/^[\w-]{8,64}$/, '8 to 64 letters, digits, - or _');
const digest = textLike(/^[0-9a-f]{32}$/, 'a digest');

export class PermissionChange {
  @Field('Who may use it. An empty list leaves only admins.', { shape: audience, required: true })
  use!: string[];
}

export class TargetsChange {
  @Field('Whether the agent may delegate to them.', { required: true })
  @IsBoolean()
  enabled!: boolean;

  @Field('Which agents and flows. Without it, all. Write agent:x or flow:x where a name is both.', { shape: names })
  names?: string[];
}

export class DefinitionVersion implements FileVersion {
  @Field('Null if there is no such definition.', { shape: digest })
  digest!: string | null;

  @Field('Who may use it.', { shape: audience, required: true })
  use!: string[];
}

const version = refined<DefinitionVersion>(
  fields(() => DefinitionVersion),
  ({ digest = null, use }) => ({ digest, use }),
);

export class DefinitionChange implements WorkspaceChange {
  @Field('The kind of definition.', { shape: oneOf(...KINDS), required: true })
  kind!: DefinitionKind;

  @Field('Its name.', { shape: name, required: true })
  name!: string;

  @Field('The draft and permission on which this change was planned.', { shape: version, required: true })
  expect!: FileVersion;

  @Field('What the files hold now.', { shape: version })
  applied?: FileVersion;

  @Field('The new draft.', { shape: anyObject })
  document?: WorkspaceChange['document'];

  @Field('Deletes the draft.')
  @IsBoolean()
  remove?: boolean;

  @Field('The new permission.', { shape: audience })
  use?: string[];

  @Field('Publishes the draft, or unpublishes what has none.')
  @IsBoolean()
  publish?: boolean;
}

export class Upload {
  @Field('The id under which the parts were sent.', { shape: uploadId, required: true })
  id!: string;

  @Field('How many there are.', { required: true })
  @Max(UPLOAD_LIMITS.parts)
  @Min(1)
  @IsInt()
  parts!: number;
}

export class UploadPart {
  @Field('Up to 2 MiB, in base64.', { shape: text, required: true })
  data!: string;
}

export class WorkspaceApply implements ApplyRequest {
  @Field('All of them take effect, or none.', { shape: listOf(fields(() => DefinitionChange)) })
  changes?: WorkspaceChange[];

  @Field('In place of changes: an upload that holds the JSON of {changes}.', { shape: fields(() => Upload) })
  upload?: Upload;
}
