// The code that eml and msg files share: a message, and its conversion to a document.
import { ToolError } from "#base/errors.ts";
import type { Attachment, Block, Document, Run } from "../../model.ts";
import { readHtmlText } from "../html/read.ts";
import type { ReadOptions } from "../parsing/reader.ts";
import { readText } from "../text.ts";

/** A message of either format. Of its bodies, the first that it has is read. */
export interface Message {
  subject?: string;
  /** Such as "From" and "Date", in the order that they are shown. */
  headers: Record<string, string | undefined>;
  html?: string;
  richText?: Document;
  text?: string;
  attachments: (Attachment & { contentId?: string })[];
  warnings?: string[];
}

/** The subject, the headers and the body of a message. `name` is what errors call it. */
export async function documentOfMessage(message: Message, name: string, options: ReadOptions): Promise<Document> {
  const { subject, headers } = message;
  const attachments = message.attachments.map(({ name, bytes }) => ({ name, bytes }));
  const body = await bodyOf(message, name, options);
  const warnings = [...message.warnings ?? [], ...body.warnings];
  const printed = options.forPrint ? { Attachments: attachments.map(({ name }) => name).join(", ") } : {};
  if (printed.Attachments) warnings.push("The attachments are named, and not printed.");
  const runs = Object.entries({ ...headers, ...printed }).filter(([, value]) => value?.trim())
    .flatMap(([label, value]): Run[] => [{ text: "\n" }, { text: `${label}:`, bold: true }, { text: ` ${value}` }]);
  const top: Block[] = runs.length > 0 ? [{ kind: "paragraph", runs: runs.slice(1) }] : [];
  if (subject) top.unshift({ kind: "heading", level: 1, runs: [{ text: subject }] });
  const blocks = top.concat(body.sections.flatMap(({ blocks }) => blocks));
  const hidden = body.sections.flatMap(({ hidden }) => hidden);
  const { hasMore } = body;
  return { title: subject, sections: [{ kind: "flow", number: 1, blocks, hidden }], warnings, attachments, hasMore };
}

/** A person as a header names one, such as "Ada <ada@example.org>". */
export function mailboxText(name = "", address = ""): string {
  return name && address && name !== address ? `${name} <${address}>` : name || address;
}

/** The error for a message that only its recipient's key opens. */
export function encryptedMessage(name: string): ToolError {
  const remedy = "Open it in a mail program that has the key, and save its text or its attachments";
  return new ToolError("invalid_input", `${name} is encrypted, or sealed in an S/MIME signature`, remedy);
}

async function bodyOf(message: Message, name: string, options: ReadOptions): Promise<Document> {
  const { html, richText, text = "", attachments } = message;
  // Anyone can send a message, so it may show only its own pictures, and never a local file.
  const readLinked = (address: string): Promise<Uint8Array> => {
    const found = attachments.find(({ contentId }) => `cid:${contentId}` === address);
    if (found) return Promise.resolve(found.bytes);
    return Promise.reject(new ToolError("denied", "It is not inside the message", "Nothing is fetched for a message"));
  };
  if (html?.trim()) return await readHtmlText({ name, text: html }, { ...options, readLinked });
  if (richText) return richText;
  const bytes = new TextEncoder().encode(text.trim() ? text : "[The message has no text]");
  return readText({ name, bytes }, { encoding: "utf-8", maxCharacters: options.maxCharacters });
}
