import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { partJpeg } from "../../../../tools/pdf/edit/redact/picture_metadata.ts";
import { Targets } from "../../../../tools/pdf/edit/redact/targets.ts";
import { pictureOfWords, withSegment } from "./redact_fixtures.ts";

const KINDS = {
  ssn: {
    found: ["078-05-1120", "078 05 1120", "078–05–1120", "0 7 8 - 0 5 - 1 1 2 0", "078-05-\n1120"],
    labelled: ["SSN: ", "078051120"],
    spared: ["078051120", "1078-05-1120", "078-05-11201", "120\t14\t2018"],
  },
  card: {
    found: ["4111111111111111", "4111-1111-1111-1111", "3782 822463 10005", "5555 5555\n5555 4444"],
    spared: ["4111 1111 1111 1112", "2018 2017 2016 2015", "4111\n1111\n1111\n1111", "0.4111111111111111"],
  },
  phone: {
    found: [
      "202-555-0134",
      "(202) 555-0134",
      "+1 202.555.0134",
      "+44 (0)20 7946 0958",
      "020 7946 0958",
      "01 23 45 67 89",
    ],
    labelled: ["Tel. ", "555-0134"],
    spared: ["2024-03-14", "01.02.2024", "202\t555\t2018", "1,202,555.01", "078-05-1120", "+12.5"],
  },
  email: { found: ["h.quill+tax@mail.example.co.uk", "jörg@bücher.example"], spared: ["3 @ 4.50", "@quill"] },
  iban: {
    found: ["DE89370400440532013000", "DE89 3704 0044 0532 0130 00", "FR14 2004 1010 0505 0001 3M02 606"],
    spared: ["DE88 3704 0044 0532 0130 00", "FY24 revenue was higher than before"],
  },
};

Deno.test("each pattern takes the usual spellings of its kind, and spares what only looks like one", () => {
  for (const [kind, { found, spared, labelled }] of Object.entries(KINDS)) {
    const blot = (text) => new Targets({ patterns: [kind] }).blot(text).text;
    for (const text of found) assert.equal(blot(`Use ${text} from now.`), "Use ███ from now.", text);
    for (const text of spared) assert.equal(blot(`Use ${text} from now.`), `Use ${text} from now.`);
    if (labelled) assert.equal(blot(labelled.join("")), `${labelled[0]}███`);
  }
});

Deno.test("a card's number is found between other numbers", () => {
  const blot = (text) => new Targets({ patterns: ["card"] }).blot(text).text;
  assert.equal(blot("5022 4111 1111 1111 1111 12/27"), "5022 ███ 12/27");
  // The first four groups have a right check digit too.
  assert.equal(blot("5021 4111 1111 1111 1111 12/27"), "███ 12/27");
});

Deno.test("a space in a regular expression also stands for a line's end", () => {
  assert.equal(new Targets({ patterns: [String.raw`case \d+`] }).blot("In Case\n42, no.").text, "In ███, no.");
});

Deno.test("a JPEG loses any segment of metadata, and nothing else", async () => {
  const bare = Buffer.concat(partJpeg(Buffer.from(pictureOfWords("Any").asJPEG(50))).kept);
  const markers = fc.constantFrom(0xe0, 0xe1, 0xe2, 0xed, 0xee, 0xfe);
  await fc.assert(
    fc.property(markers, fc.uint8Array(), fc.uint8Array(), (marker, content, trailer) => {
      const { kept } = partJpeg(Buffer.concat([withSegment(bare, marker, content), trailer]));
      assert.deepEqual(Buffer.concat(kept), bare);
    }),
    { seed: 1 },
  );
});

Deno.test("every byte of a damaged JPEG is either kept or dropped", async () => {
  const bytes = fc.array(fc.oneof(fc.constantFrom(0xff, 0xe1, 0xd9, 0), fc.nat(255)), { maxLength: 60 });
  await fc.assert(
    fc.property(bytes, (all) => {
      const { kept, dropped } = partJpeg(Buffer.from(all));
      assert.equal(Buffer.concat([...kept, ...dropped]).length, all.length);
    }),
    { seed: 1 },
  );
});
