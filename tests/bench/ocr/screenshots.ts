// Screenshots with known text: a terminal, an editor, a settings page and a table, light and dark, at 1x and 2x.
import { box, draw, FONTS, writing } from "../../pictures/draw.ts";
import { savePicture } from "../../pictures/formats.ts";

const THEMES = {
  light: { paper: "#ffffff", panel: "#f0f1f3", ink: "#1f2328", dim: "#656d76", red: "#cf222e", accent: "#0969da" },
  dark: { paper: "#0d1117", panel: "#21262d", ink: "#e6edf3", dim: "#8b949e", red: "#ff7b72", accent: "#1f6feb" },
};

const SHELL = `$ npm run build
> shop@2.4.1 build
> tsc --project tsconfig.json && vite build

src/cart/total.ts:42:17 - error TS2345: Argument of type 'string' is not assignable
Found 3 errors in 2 files.
$ git status --short
modified: src/cart/total.ts
$ docker ps
CONTAINER ID   IMAGE         STATUS          PORTS
4f9c2b7e81d3   postgres:16   Up 25 minutes   5432/tcp
$ curl https://example.org/api/orders?limit=50
Error: connect ECONNREFUSED 192.168.4.27:8443
Process finished with exit code 137`.split("\n");

const CODE = `import json
from pathlib import Path

def load_orders(folder, limit=250):
    """Return the newest orders, largest first."""
    orders = []
    for path in sorted(Path(folder).glob("*.json")):
        with open(path) as file:
            order = json.load(file)
        if order["total"] > 19.99 and not order["refunded"]:
            orders.append(order)
    # The report needs at most one page
    return orders[:limit]`.split("\n");

const PROSE = `Choose how you want to hear about activity in your projects.
We send a summary every Monday at 09:30, unless nothing has changed.
Your plan renews on 14 March 2026 for $48.00 a month.
Storage used: 7.3 GB of 20 GB (36%)
Messages go to billing@example.org and to 2 other addresses.`.split("\n");

const TABLE = [
  ["Order", "10482", "10483", "10497", "10512", "10530"],
  ["Customer", "Harbour Books", "Northwind Ltd", "Green Valley Farm", "City Library", "Quick Print"],
  ["Date", "2025-11-03", "2025-11-04", "2025-11-18", "2025-12-01", "2025-12-09"],
  ["Status", "Shipped", "Pending", "Refunded", "Shipped", "Failed"],
  ["Total", "$1,204.50", "$87.15", "$316.00", "$59.99", "$742.68"],
];

// scripts/install/vision.sh installs these.
const liberation = (name: string) => `/usr/share/fonts/truetype/liberation/Liberation${name}.ttf`;
const SANS = liberation("Sans-Regular");

// Each step is a filled box, as [colour, x, y, width, height], or some lines and their style.
const SCENES = {
  terminal: ({ ink, red }) => [
    { lines: SHELL.slice(0, 12), x: 10, y: 24, size: 13, font: FONTS.mono, ink },
    { lines: SHELL.slice(12), x: 10, y: 258, size: 13, font: FONTS.mono, ink: red },
  ],
  editor: ({ panel, ink, dim }) => [
    [panel, 0, 0, 170, 400],
    { lines: ["EXPLORER", "orders.py", "report.py", "settings.toml", "README.md"], x: 14, y: 28, size: 13, ink: dim },
    { lines: CODE, x: 200, y: 50, size: 14, font: liberation("Mono-Regular"), ink },
  ],
  settings: ({ panel, ink, dim, red, accent }) => [
    [panel, 0, 0, 180, 400],
    { lines: ["Profile", "", "Account", "", "Appearance", "", "Security"], x: 20, y: 40, size: 14, ink },
    { lines: ["Notification settings"], x: 210, y: 50, size: 24, font: liberation("Sans-Bold"), ink },
    { lines: PROSE, x: 210, y: 90, size: 14, ink },
    { lines: ["Last changed 3 days ago by an administrator"], x: 210, y: 215, size: 12, ink: dim },
    { lines: ["Payment failed: your card was declined (code 402)"], x: 210, y: 260, size: 14, ink: red },
    [accent, 210, 300, 130, 34],
    { lines: ["Save changes"], x: 230, y: 322, size: 14, ink: "#fff" },
    [panel, 356, 300, 84, 34],
    { lines: ["Cancel"], x: 376, y: 322, size: 14, ink },
  ],
  table: ({ panel, ink, accent }) => [
    [accent, 0, 0, 800, 44],
    { lines: ["Orders in the last 60 days"], x: 20, y: 28, size: 16, font: FONTS.sans, ink: "#fff" },
    ...[0, 2, 4].map((row) => [panel, 10, 67 + 36 * row, 780, 36]),
    ...TABLE.map((cells, column) => (
      { lines: cells.flatMap((cell) => [cell, ""]), x: 24 + 155 * column, y: 90, size: 12, font: FONTS.sans, ink }
    )),
  ],
};

/** Draws every screenshot into a machine's project, and returns each one's path and true text. */
export async function drawScreenshots(machine) {
  const drawn = [];
  for (const [name, scene] of Object.entries(SCENES)) {
    for (const [theme, colours] of Object.entries(THEMES)) {
      for (const scale of [1, 2]) {
        const steps = scene(colours);
        const marks = steps.map((step) => Array.isArray(step) ? filled(step, scale) : text(step, scale));
        const picture = draw(800 * scale, 400 * scale, marks, colours.paper);
        const path = await savePicture(machine, `${name}-${theme}-${scale}x.png`, picture);
        drawn.push({ path, truth: steps.flatMap(({ lines = [] }) => lines).join("\n") });
      }
    }
  }
  return drawn;
}

function filled([fill, ...place], scale: number) {
  return box(place.map((length) => length * scale), { fill });
}

function text({ lines, x, y, size, font = SANS, ink }, scale: number) {
  return writing(lines, { x: x * scale, y: y * scale, size: size * scale, font, ink });
}
