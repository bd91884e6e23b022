// How a document looks. Only the typesetter and the writers of visual formats need it. Sizes are in points, and colours
// are like "#1f4e79".

export interface RunStyle {
  size?: number;
  color?: string;
}

export interface BlockStyle {
  /** The size of most of its text. */
  fontSize?: number;
}

export interface PageStyle {
  size?: { width: number; height: number };
}
