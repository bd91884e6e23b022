import { LINK_COLOR } from "../../style.ts";

/** What a browser knows of each element before any style sheet, with the breaks that print needs. */
export const BROWSER_STYLE = `
html, body, address, article, aside, blockquote, caption, center, dd, details, div, dl, dt, fieldset, figcaption,
figure, footer, form, h1, h2, h3, h4, h5, h6, header, hgroup, hr, legend, main, menu, nav, ol, p, pre, section,
summary, textarea, ul { display: block }
[hidden], title, meta, link, script, style, template, datalist, dialog:not([open]), col, colgroup, rp,
input[type=hidden] { display: none }
li { display: list-item }
table { display: table }
thead { display: table-header-group }
tbody { display: table-row-group }
tfoot { display: table-footer-group }
tr { display: table-row }
td, th { display: table-cell; padding: 1px 2px }
table { vertical-align: middle }
th, caption, center { text-align: center }
p, dl, ol, ul, pre { margin: 1em 0 }
blockquote, figure { margin: 1em 40px }
figure { break-inside: avoid }
dd { margin-left: 40px }
ol, ul { padding-left: 32px }
li ol, li ul { margin: 0 }
ol { list-style-type: decimal }
ul { list-style-type: disc }
li ul { list-style-type: circle }
li li ul { list-style-type: square }
h1, h2, h3, h4, h5, h6, caption, dt, summary { break-after: avoid }
h1, h2, h3, h4, h5, h6, b, strong, th { font-weight: bold }
h1 { font-size: 2em; margin: .67em 0 }
h2 { font-size: 1.5em; margin: .83em 0 }
h3 { font-size: 1.17em; margin: 1em 0 }
h4, h5, h6 { margin: 1.33em 0 }
address, cite, dfn, em, i, var { font-style: italic }
code, kbd, pre, samp, tt { font-family: monospace }
pre, textarea { white-space: pre-wrap }
pre { font-size: .85em }
u, ins { text-decoration: underline }
s, del, strike { text-decoration: line-through }
mark { background: #fff3a3 }
small { font-size: .83em }
big { font-size: 1.2em }
sup { vertical-align: super }
sub { vertical-align: sub }
hr { border-top: 1px solid #bbb; margin: .8em 0 }
a[href] { color: ${LINK_COLOR}; text-decoration: underline }
`;

/** The look of Markdown, and of HTML that brings no style of its own. */
export const HOUSE_STYLE = `
:root { font-size: 10.5pt; line-height: 1.42 }
p, dl, ol, ul, pre, table, blockquote, figure { margin: 0 0 .8em }
li { margin: .2em 0 }
li p { margin: 0 0 .4em }
ol, ul { padding-left: 2em }
h1, h2, h3, h4, h5, h6 { color: #14304f; line-height: 1.2; margin: 1.3em 0 .45em }
h1 { font-size: 22pt; margin-top: .9em }
h2 { font-size: 15.5pt }
h3 { font-size: 12.5pt }
h5, h6 { color: #555 }
code, kbd { background: #f0f2f5; font-size: .93em }
pre { background: #f5f6f8; border: .5pt solid #dde1e6; border-radius: 3pt; padding: 7pt 9pt; font-size: 8.8pt; line-height: 1.3 }
pre code { background: none; font-size: 1em }
blockquote { border-left: 2.5pt solid #c5ced8; padding-left: 10pt; color: #4a5560 }
blockquote > :last-child { margin-bottom: 0 }
table { width: 100%; font-size: 9.5pt; line-height: 1.28; margin: .5em 0 1.2em; vertical-align: top }
td, th { border: .5pt solid #c5ced8; padding: 4pt 6pt }
th { background: #e9eef4; color: #14304f; text-align: start }
caption, figcaption { color: #555; font-size: 9pt; margin: .4em 0 }
dt, summary { font-weight: bold }
hr { margin: 1.2em 0 }
.footnotes { border-top: .5pt solid #bbb; margin-top: 2em; padding-top: .6em; font-size: 9pt }
[data-footnote-ref] { text-decoration: none }
`;
