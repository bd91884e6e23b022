// Draws the chart of docs/benchmarks.md from that page's own table, so that each figure is written only once.
import { marked, type Tokens } from "marked";

const WIDTH = 860;
const ROW_HEIGHT = 26;
const BAR_HEIGHT = 16;
const NUMBER_WIDTH = 32;
const MARGIN = { top: 78, right: 60, bottom: 36, left: 380 };
const AXIS_STEP = 0.5;
const COLORS = { text: "#1f2328", muted: "#59636e", grid: "#d1d9e0", faster: "#1f6feb", slower: "#d1701c" };

interface Bar {
  job: string;
  peer: string;
  /** toolbox's time divided by the peer's. */
  ratio: number;
}

/** The SVG of the table in a page that has the columns Job, Peer and Ratio. */
export function benchmarkChart(page: string): string {
  const bars = barsIn(page).sort((a, b) => a.ratio - b.ratio);
  const steps = Math.ceil(Math.max(1, ...bars.map(({ ratio }) => ratio)) / AXIS_STEP);
  const plotWidth = WIDTH - MARGIN.left - MARGIN.right;
  const xOf = (ratio: number): number => Math.round(MARGIN.left + plotWidth * ratio / (steps * AXIS_STEP));
  const bottom = MARGIN.top + bars.length * ROW_HEIGHT;
  const height = bottom + MARGIN.bottom;

  const axis = Array.from({ length: steps + 1 }, (_, step) => step * AXIS_STEP).flatMap((ratio) => [
    `<path d="M${xOf(ratio)} ${MARGIN.top - 6}V${bottom}" stroke="${ratio === 1 ? COLORS.text : COLORS.grid}"/>`,
    `<text x="${xOf(ratio)}" y="${bottom + 18}" text-anchor="middle" fill="${COLORS.muted}">${ratio}</text>`,
  ]);
  const rows = bars.flatMap(({ job, peer, ratio }, index) => {
    const top = MARGIN.top + index * ROW_HEIGHT;
    const baseline = top + BAR_HEIGHT - 3;
    const color = ratio <= 1 ? COLORS.faster : COLORS.slower;
    return [
      `<text x="20" y="${baseline}">${escaped(job)}</text>`,
      `<text x="${MARGIN.left - 10}" y="${baseline}" text-anchor="end" fill="${COLORS.muted}">${escaped(peer)}</text>`,
      `<rect x="${MARGIN.left}" y="${top}" width="${
        xOf(ratio) - MARGIN.left
      }" height="${BAR_HEIGHT}" fill="${color}"/>`,
      // A white patch keeps the grid from running through the number.
      `<path d="M${xOf(ratio) + 3} ${top}h${NUMBER_WIDTH}v${BAR_HEIGHT}h-${NUMBER_WIDTH}z" fill="#fff"/>`,
      `<text x="${xOf(ratio) + 6}" y="${baseline}">${ratio.toFixed(2)}</text>`,
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}">`,
    `<rect width="${WIDTH}" height="${height}" fill="#fff"/>`,
    `<g font-family="Helvetica, Arial, sans-serif" font-size="13" fill="${COLORS.text}">`,
    `<text x="20" y="32" font-size="17" font-weight="bold">toolbox's time as a ratio to a peer's (lower is better)</text>`,
    `<text x="${xOf(1)}" y="${MARGIN.top - 14}" text-anchor="middle">as fast as the peer</text>`,
    ...axis,
    ...rows,
    "</g>",
    "</svg>\n",
  ].join("\n");
}

function barsIn(page: string): Bar[] {
  const textsOf = (cells: Tokens.TableCell[]): string[] => cells.map(({ text }) => text.replaceAll("`", ""));
  const tables = marked.lexer(page).filter((token): token is Tokens.Table => token.type === "table");
  const table = tables.find(({ header }) => textsOf(header).join().startsWith("Job,Peer,Ratio"));
  if (!table) throw new Error("The page has no table with the columns Job, Peer and Ratio");
  return table.rows.map(textsOf).map(([job, peer, cell]) => {
    const ratios = cell.match(/\d+(\.\d+)?/g);
    if (!ratios) throw new Error(`The row "${job}" has no ratio`);
    return { job, peer, ratio: Math.max(...ratios.map(Number)) };
  });
}

function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}
