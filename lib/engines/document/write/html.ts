import type { Document } from "../model.ts";
import { flowOf } from "./flow.ts";
import { blocksHtml } from "./html_blocks.ts";
import { loadImages, type PictureOptions } from "./load_images.ts";
import { escapeXml, writable } from "./xml.ts";

const STYLE = `body { max-width: 48em; margin: 2em auto; padding: 0 1em; font: 16px/1.5 system-ui, sans-serif }
table { border-collapse: collapse; margin: 1em 0 }
th, td { border: 1px solid #c5ced8; padding: .25em .6em; text-align: left; vertical-align: top }
th { background: #e9eef4 }
.number { text-align: right }
.caption, .footnote, .header, .footer { font-size: .85em }
del { color: #b3261e }
ins { color: #1a7f37 }
img { max-width: 100% }
pre { overflow-x: auto }`;

/** A document as one web page that holds its own pictures. */
export async function writeHtml(document: Document, options: PictureOptions = {}): Promise<string> {
  const { title = "", sections } = writable(document);
  const flow = flowOf(sections);
  return [
    `<!doctype html>\n<html>\n<head>\n<meta charset="utf-8">`,
    `<meta name="viewport" content="width=device-width, initial-scale=1">`,
    `<title>${escapeXml(title)}</title>\n<style>\n${STYLE}\n</style>\n</head>\n<body>`,
    blocksHtml(flow, await loadImages(flow, options)),
    "</body>\n</html>\n",
  ].join("\n");
}
