import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/sdk/types.js';

/** A tool's result as the model reads it. Binary content is named, not shown: as base64 it would only fill the context. */
export function resultText({ content, structuredContent }: CallToolResult): string {
  const parts = content.map(blockText);
  if (structuredContent && !content.some((block) => block.type === 'text'))
    parts.push(JSON.stringify(structuredContent));
  return parts.join('\n') || '(no content)';
}

function blockText(block: ContentBlock): string {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'image':
    case 'audio':
      return notShown(block.type, block.mimeType, block.data);
    case 'resource_link':
      return `[link to ${block.name}: ${block.uri}]${block.description ? ` ${block.description}` : ''}`;
    case 'resource': {
      const { resource } = block;
      if ('text' in resource) return `[resource ${resource.uri}]\n${resource.text}`;
      return notShown(`resource ${resource.uri}`, resource.mimeType ?? 'binary', resource.blob);
    }
  }
}

function notShown(what: string, mimeType: string, base64: string): string {
  return `[${what}: ${mimeType}, ${Buffer.byteLength(base64, 'base64')} bytes, not shown]`;
}
