/** A symbol that is nowhere, and the names most like it. */
export interface Missing {
  symbol: string;
  nearest: string[];
}

export function describeMissing({ symbol, nearest }: Missing): string {
  return `No symbol ${symbol} is in the indexed files.${nearest.length ? ` Nearest names: ${nearest.join(", ")}` : ""}`;
}
