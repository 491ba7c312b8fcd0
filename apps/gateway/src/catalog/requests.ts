import { createParamDecorator } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { Conditions } from '#catalog/edits/drafts';
import { uploadId } from '#catalog/fields/requests';
import { Field } from '#catalog/validation/field';
import { oneOf, text } from '#catalog/validation/shapes';
import { UPLOAD_LIMITS } from '#core/api/catalog';
import type { Mode } from '#core/api/common';
import { numeral, PageFields } from '../http/requests.js';

const MODE = [
  'The drafts, which need the role editor, or what is published.',
  { shape: oneOf('debug', 'release'), default: 'debug' },
] as const;

export class ModeQuery {
  @Field(...MODE)
  mode?: Mode;
}

export class SearchQuery extends PageFields {
  @Field('Only those with this text in their name or description, in any letter case.', { shape: text })
  q?: string;
}

export class DefinitionsQuery extends SearchQuery {
  @Field(...MODE)
  mode?: Mode;
}

export class WorkspaceQuery {
  @Field('Whether each row has its draft.', { shape: oneOf('true', 'false'), default: 'false' })
  documents?: string;
}

export class UploadPath {
  @Field('Chosen by the client.', { shape: uploadId, required: true })
  id!: string;

  @Field('Counted from 0.', { shape: numeral('integer', 0, UPLOAD_LIMITS.parts - 1), required: true })
  part!: number;
}

export const PRECONDITION_HEADERS = {
  'If-Match': 'The `etag` of the draft that you read. If it has changed since, the reply is 412.',
  'If-None-Match': 'With `*`, the reply is 412 if there is such a draft already.',
};

/** Injects `If-Match` and `If-None-Match`. */
export const Preconditions = createParamDecorator((_, context): Conditions => {
  const { headers } = context.switchToHttp().getRequest<FastifyRequest>();
  return { ifMatch: headers['if-match'], ifNoneMatch: headers['if-none-match'] };
});
