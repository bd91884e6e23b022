// What Word and WordPad write and LibreOffice does not. converted_test.ts has files from LibreOffice.
import assert from "node:assert/strict";
import { assertHas, read } from "./office_files.ts";

/** Reads RTF that is written with slashes, since a backslash before a "u" would be an escape in this file. */
const readRtf = (body) => read("a.doc", `{/rtf1/ansi/ansicpg1252 ${body}}`.replaceAll("/", "\\"));

Deno.test("text is decoded by the charset of its font, and the stand-ins of Unicode are skipped", async () => {
  const { markdown } = await readRtf(`{/fonttbl{/f0 Arial;}{/f1/fcharset204 Arial;}{/f2/fcharset128 Gothic;}
{/f3/fcharset2 Symbol;}}/f0 Caf/'e9 {/f1 /'c4/'e0} {/f2 /'95/'5c} {/f3 m} /u8364?5 {/uc2/u23665/'3f/'3f}x /{a/}/par`);
  assert.equal(markdown, "Café Да 表 μ €5 山x {a}");
});

Deno.test("list numbers that the file has not saved are counted", async () => {
  const { sections } = await readRtf(`{/*/listtable{/list{/listlevel/levelnfc1/levelstartat4{/leveltext/'02/'00.;}}
{/listlevel/levelnfc4{/leveltext/'03/'00/'01);}}/listid7}}{/*/listoverridetable{/listoverride/listid7/ls1}}
/pard/ls1 a/par/pard/ls1/ilvl1 b/par c/par/pard/ls1 d/par/pard{/pntext 9./tab}e/par`);
  assert.deepEqual(sections[0].blocks.map(({ marker }) => marker), ["IV.", "IVa)", "IVb)", "V.", "9."]);
});

Deno.test("an equation is given as LaTeX, and its picture is left out", async () => {
  const { markdown } = await readRtf(`{/mmath{/*/moMathPara{/*/moMath{/mf{/mfPr{/mctrlPr/i }}{/mnum{/i {/mr/mscr0 a}}}
{/mden{/md{/mdPr{/mbegChr [}{/mendChr ]}}{/me{/mr b}}}}}}}{/mmathPict{/pict/wmetafile8 00}}}/par`);
  assert.match(markdown, /^\$\$\\frac\{a\}\{\\left\[b\\right\]\}\$\$$/);
});

Deno.test("a table in a cell, merged cells and form fields are kept", async () => {
  const { markdown } = await readRtf(`/trowd/clmgf/cellx100/clmrg/cellx200/pard/intbl Both/cell/cell/row
/trowd/cellx100/cellx200/pard/intbl/itap2 x/nestcell y/nestcell{/*/nesttableprops/trowd/cellx40/cellx90/nestrow}
{/nonesttables/par}/pard/intbl/cell{/field{/*/fldinst FORMCHECKBOX{/*/formfield{/fftype1/ffres1}}}{/fldrslt}}/cell/row`);
  assertHas(markdown, [`<td colspan="2">Both</td>`, "<td>x</td><td>y</td>", "<td>[x]</td>"]);
});

Deno.test("a text box is given once, after the paragraph that it is anchored in", async () => {
  const { markdown } = await readRtf(`Before {/shp{/*/shpinst{/sp{/sn shapeType}{/sv 202}}{/shptxt Boxed/par}}
{/shprslt{/*/do{/dptxbxtext Boxed/par}}}}after/par`);
  assert.deepEqual(markdown.match(/Before after|Boxed|202/g), ["Before after", "Boxed"]);
});

Deno.test("a file that is cut short or nested too deeply is refused", async () => {
  await assert.rejects(readRtf("{a"), /damaged \(it is cut short/);
  await assert.rejects(readRtf("{".repeat(100_000)), /nested more than 200 deep/);
  await assert.rejects(readRtf("/itap999999 a/par"), /nested more than 200 deep/);
});
