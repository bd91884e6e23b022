import type PptxModule from "pptxgenjs";

export type Deck = InstanceType<typeof PptxModule.default>;
export type Slide = ReturnType<Deck["addSlide"]>;

/** Points in the library's unit. */
export const INCH = 72;
/** A line's height, in ems. */
export const LINE_HEIGHT = 1.2;
