export { writeSamplePdfs as prepare } from "./sample_pdfs.ts";

/** Delete this line once the console blocks of the page can run here. */
export const skipsConsole = true;
