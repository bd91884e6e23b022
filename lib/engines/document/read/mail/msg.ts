// Outlook's own format ([MS-OXMSG]): a compound file with a stream for each property of the message.
import { Buffer } from "node:buffer";
import { decompressRTF } from "@kenjiuno/decompressrtf";
import CFB from "cfb";
import { decodeText } from "#base/text.ts";
import { MAX_TEXT_BYTES } from "../../limits.ts";
import type { Document } from "../../model.ts";
import { charsetOfCodePage } from "../parsing/code_pages.ts";
import { openCompoundFile, type Storage } from "../parsing/compound_file.ts";
import type { ReadOptions, Source } from "../parsing/reader.ts";
import { encapsulatedHtml } from "../rtf/html.ts";
import { readRtf } from "../rtf/read.ts";
import { parseEml } from "./eml.ts";
import { documentOfMessage, encryptedMessage, mailboxText, type Message } from "./message.ts";

/** The ids of properties, from [MS-OXPROPS]. */
const IDS = {
  messageClass: "001a",
  subject: "0037",
  sentAt: "0039",
  startsAt: "0060",
  endsAt: "0061",
  recipientType: "0c15",
  senderName: "0c1a",
  senderAddress: "0c1f",
  deliveredAt: "0e06",
  text: "1000",
  richText: "1009",
  html: "1013",
  displayName: "3001",
  address: "3003",
  data: "3701",
  shortFileName: "3704",
  fileName: "3707",
  contentId: "3712",
  smtpAddress: "39fe",
  internetCodePage: "3fde",
  codePage: "3ffd",
  senderSmtpAddress: "5d01",
};
type Property = keyof typeof IDS;

const FIXED_PROPERTIES = "__properties_version1.0";
const EMBEDDED_MESSAGE = "__substg1.0_3701000d";
/** What comes before the list of fixed properties, in each kind of storage. */
const HEADER_BYTES = { message: 32, embedded: 24, other: 8 };
const RECIPIENT_TYPES = { To: 1, Cc: 2, Bcc: 3 };
const MS_FROM_1601_TO_1970 = 11_644_473_600_000;

/** The properties of a message, a recipient or an attachment. */
class Properties {
  #fixed = new Map<number, Buffer>();
  #charset?: string;

  constructor(readonly storage: Storage, message?: Properties) {
    const list = storage.streams.get(FIXED_PROPERTIES)?.() ?? Buffer.alloc(0);
    for (let at = message ? HEADER_BYTES.other : HEADER_BYTES.message; at + 16 <= list.length; at += 16) {
      this.#fixed.set(list.readUInt16LE(at + 2), list.subarray(at + 8, at + 16));
    }
    this.#charset = message ? message.#charset : charsetOfCodePage(this.number("codePage"));
  }

  /** Those of the storages inside this one whose names start so. */
  children(prefix: string): Properties[] {
    return [...this.storage.storages].filter(([name]) => name.startsWith(prefix))
      .sort(([a], [b]) => a.localeCompare(b)).map(([, storage]) => new Properties(storage, this));
  }

  bytes(property: Property, type = "0102"): Buffer | undefined {
    return this.storage.streams.get(`__substg1.0_${IDS[property]}${type}`)?.();
  }

  text(property: Property): string | undefined {
    const narrow = this.bytes(property, "001e");
    const text = this.bytes(property, "001f")?.toString("utf16le") ?? (narrow && decodeText(narrow, this.#charset));
    return text?.replaceAll("\0", "") || undefined;
  }

  number(property: Property): number | undefined {
    return this.#fixed.get(parseInt(IDS[property], 16))?.readUInt32LE();
  }

  time(property: Property): string | undefined {
    const ticks = this.#fixed.get(parseInt(IDS[property], 16))?.readBigUInt64LE();
    return ticks ? new Date(Number(ticks / 10_000n) - MS_FROM_1601_TO_1970).toUTCString() : undefined;
  }
}

/** Reads a message that Outlook saved. */
export async function readMsg(source: Source, options: ReadOptions): Promise<Document> {
  const { name } = source;
  const message = new Properties(openCompoundFile(source));
  const attached = message.children("__attach_");
  const attachments = attached.flatMap(attachmentOf);
  const warnings = attachments.length < attached.length
    ? ["Some attachments are links or embedded objects, which cannot be read."]
    : [];
  const envelope = { subject: message.text("subject"), headers: headersOf(message) };
  const messageClass = message.text("messageClass") ?? "";
  if (/\.SMIME$/i.test(messageClass)) throw encryptedMessage(name);
  // A signed message is kept whole, in its Internet form, as the one attachment.
  const content = /\.MultipartSigned$/i.test(messageClass) && attachments.length === 1
    ? await parseEml({ name, bytes: attachments[0].bytes })
    : { ...bodiesOf(message, name, options), attachments, warnings };
  return documentOfMessage({ ...content, ...envelope }, name, options);
}

function headersOf(message: Properties): Message["headers"] {
  const recipients = message.children("__recip_");
  const lists = Object.entries(RECIPIENT_TYPES).map(([label, type]) => {
    const people = recipients.filter((one) => ((one.number("recipientType") ?? 1) & 3) === type)
      .map((one) => personOf(one, ["displayName", "smtpAddress", "address"]));
    return [label, people.join(", ")];
  });
  return {
    From: personOf(message, ["senderName", "senderSmtpAddress", "senderAddress"]),
    ...Object.fromEntries(lists),
    Date: message.time("sentAt") ?? message.time("deliveredAt"),
    Start: message.time("startsAt"),
    End: message.time("endsAt"),
  };
}

/** Exchange's own addresses, such as "/O=FIRM/CN=ADA", are of no use to a reader. */
function personOf(properties: Properties, [name, ...addresses]: Property[]): string {
  const address = addresses.map((property) => properties.text(property)).find((text) => text?.includes("@"));
  return mailboxText(properties.text(name), address);
}

function bodiesOf(message: Properties, name: string, options: ReadOptions): Partial<Message> {
  const bytes = message.bytes("html");
  const html = bytes ? decodeText(bytes, charsetOfCodePage(message.number("internetCodePage"))) : message.text("html");
  if (html?.trim()) return { html };
  const rtf = richTextOf(message.bytes("richText"));
  const text = message.text("text");
  if (!rtf || (text && rtf.includes("\\fromtext"))) return { text };
  const source = { name, bytes: rtf };
  return rtf.includes("\\fromhtml") ? { html: encapsulatedHtml(source), text } : { richText: readRtf(source, options) };
}

/** The decompressor trusts the size that the header claims, so that is checked first. */
function richTextOf(packed: Buffer | undefined): Buffer | undefined {
  if (!packed || packed.length > MAX_TEXT_BYTES || !/^(LZFu|MELA)$/.test(packed.toString("latin1", 8, 12))) return;
  const isWhole = packed.length > 16 && packed.readUInt32LE() <= packed.length;
  return isWhole ? Buffer.from(decompressRTF([...packed])) : undefined;
}

function attachmentOf(attachment: Properties, index: number): Message["attachments"] {
  const name = attachment.text("fileName") ?? attachment.text("shortFileName") ?? attachment.text("displayName") ??
    `attachment-${index + 1}`;
  const embedded = attachment.storage.storages.get(EMBEDDED_MESSAGE);
  if (embedded?.streams.has(FIXED_PROPERTIES)) {
    return [{ name: name.replace(/(\.msg)?$/i, ".msg"), bytes: asMsgFile(embedded) }];
  }
  const bytes = attachment.bytes("data");
  return bytes ? [{ name, bytes, contentId: attachment.text("contentId") }] : [];
}

/** A message that lies inside another, as a file of its own. */
function asMsgFile(message: Storage): Uint8Array {
  const file = CFB.utils.cfb_new();
  const add = ({ streams, storages }: Storage, folder: string): void => {
    for (const [name, read] of streams) {
      const padding = Buffer.alloc(HEADER_BYTES.message - HEADER_BYTES.embedded);
      const content = folder === "/" && name === FIXED_PROPERTIES ? Buffer.concat([padding, read()]) : read();
      CFB.utils.cfb_add(file, folder + name, content, { unsafe: true });
    }
    for (const [name, storage] of storages) add(storage, `${folder}${name}/`);
  };
  add(message, "/");
  return Uint8Array.from(CFB.write(file, { type: "buffer" }));
}
