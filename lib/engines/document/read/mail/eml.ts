import { Buffer } from "node:buffer";
import PostalMime, { type Address, type Attachment, type Email } from "postal-mime";
import { messageOf } from "#base/errors.ts";
import { decodeText } from "#base/text.ts";
import { MAX_DEPTH, nestedTooDeeply } from "../../limits.ts";
import type { Document } from "../../model.ts";
import type { ReadOptions, Source } from "../parsing/reader.ts";
import { damaged } from "../parsing/zip.ts";
import { documentOfMessage, encryptedMessage, mailboxText, type Message } from "./message.ts";

const SEALED_TYPE = /^\s*(multipart\/encrypted|application\/(x-)?pkcs7-mime)/i;

/** Reads an e-mail in its Internet form (RFC 5322 and MIME). A message inside it is an attachment. */
export async function readEml(source: Source, options: ReadOptions): Promise<Document> {
  return documentOfMessage(await parseEml(source), source.name, options);
}

/** The headers, bodies and attachments of an e-mail. */
export async function parseEml({ name, bytes }: Source): Promise<Message> {
  // A message that declares no charset is in whichever its sender's machine used.
  const raw = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const isDeclared = /^content-type:(.|\r?\n[ \t]){0,200}charset/im.test(raw.toString("latin1"));
  const content = isDeclared ? raw.subarray(raw.indexOf("\ufeff") === 0 ? 3 : 0) : decodeText(bytes);
  const email = await PostalMime.parse(content, { forceRfc822Attachments: true, maxNestingDepth: MAX_DEPTH })
    .catch((error) => {
      throw /nesting/i.test(messageOf(error)) ? nestedTooDeeply(name) : damaged(name, messageOf(error));
    });
  if (SEALED_TYPE.test(headerOf(email, "content-type") ?? "")) throw encryptedMessage(name);
  const { subject, from, to, cc, bcc, replyTo, html, text } = email;
  const headers = {
    "From": addressesText(from && [from]),
    "To": addressesText(to),
    "Cc": addressesText(cc),
    "Bcc": addressesText(bcc),
    "Reply-To": addressesText(replyTo),
    // As it is written, it keeps the sender's time zone.
    "Date": headerOf(email, "date"),
  };
  const warnings = isCutShort(email, raw) ? ["The message is cut short, so its end may be missing."] : [];
  return { subject, headers, html, text, attachments: email.attachments.map(attachmentOf), warnings };
}

function headerOf({ headers }: Email, name: string): string | undefined {
  return headers.find(({ key }) => key === name)?.value;
}

/** Whether a message of several parts lacks the line that closes them. */
function isCutShort(email: Email, bytes: Buffer): boolean {
  const boundary = /^\s*multipart\/.*?\bboundary\s*=\s*"?([^";]+)/is.exec(headerOf(email, "content-type") ?? "")?.[1];
  return boundary !== undefined && !bytes.includes(`--${boundary.trim()}--`);
}

function addressesText(addresses: Address[] = []): string {
  return addresses.map(({ name, address, group }) =>
    group ? `${name}: ${addressesText(group)};` : mailboxText(name, address)
  ).join(", ");
}

function attachmentOf(
  { filename, mimeType, content, contentId }: Attachment,
  index: number,
): Message["attachments"][0] {
  const extension = mimeType === "message/rfc822" ? "eml" : mimeType.split("/").at(-1);
  return {
    name: filename || `attachment-${index + 1}.${extension}`,
    bytes: typeof content === "string" ? new TextEncoder().encode(content) : new Uint8Array(content),
    contentId: contentId?.replace(/^<|>$/g, ""),
  };
}
