export { writeSamplePdfs as prepare } from "./sample_pdfs.ts";
