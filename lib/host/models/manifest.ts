import { join } from "node:path";
import { programFolder } from "#base/self.ts";
import type { ModelLocation, ModelName } from "#sdk/models.ts";

/** One file of a model, pinned by its content. */
export interface ModelFile {
  name: string;
  url: string;
  bytes: number;
  sha256: string;
}

/** A model that toolbox can use. */
export interface Model {
  name: ModelName;
  title: string;
  /** What it adds, as the end of a sentence that starts with its title. */
  purpose: string;
  licence: string;
  /** The name of its folder. It must change whenever a file does, so that no build reads another's weights. */
  version: string;
  files: ModelFile[];
}

const RAPID_OCR = "https://www.modelscope.cn/models/RapidAI/RapidOCR/resolve/v3.10.0/onnx/PP-OCRv6";
const MINILM = "https://huggingface.co/Xenova/all-MiniLM-L6-v2/resolve/751bff37182d3f1213fa05d7196b954e230abad9";

export const MODELS: Record<ModelName, Model> = {
  ocr: {
    name: "ocr",
    title: "PP-OCRv6 small",
    purpose: "reads photos, receipts, forms, Chinese and Japanese",
    licence: "Apache-2.0",
    version: "pp-ocrv6-small-3.10.0",
    files: [
      {
        name: "PP-OCRv6_det_small.onnx",
        url: `${RAPID_OCR}/det/PP-OCRv6_det_small.onnx`,
        bytes: 9_929_594,
        sha256: "090f04abcd9d9a7498bc4ebf677e4cb9bdce1fe4197ddb7e529f1ef44e1ff94f",
      },
      {
        name: "PP-OCRv6_rec_small.onnx",
        url: `${RAPID_OCR}/rec/PP-OCRv6_rec_small.onnx`,
        bytes: 21_234_383,
        sha256: "6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884",
      },
    ],
  },
  embeddings: {
    name: "embeddings",
    title: "all-MiniLM-L6-v2",
    purpose: "lets recall search by meaning",
    licence: "Apache-2.0",
    version: "all-minilm-l6-v2-751bff3",
    files: [
      {
        name: "model_quantized.onnx",
        url: `${MINILM}/onnx/model_quantized.onnx`,
        bytes: 22_972_370,
        sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
      },
      {
        name: "tokenizer.json",
        url: `${MINILM}/tokenizer.json`,
        bytes: 711_661,
        sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
      },
    ],
  },
};

/** Where `toolbox models get` keeps a model, given toolbox's data folder. */
export function storedFolder({ name, version }: Model, data: string): string {
  return join(data, "models", name, version);
}

/** Where a build that packs a model has it, given the folder of its code. */
export function packedFolder({ name }: Model, program: string = programFolder): string {
  return join(program, "models", name);
}

/** Where a toolset looks for a model. */
export function locateModel(model: Model, data: string): ModelLocation {
  return {
    name: model.name,
    folders: [storedFolder(model, data), packedFolder(model)],
    files: model.files.map(({ name, bytes }) => ({ name, bytes })),
  };
}
