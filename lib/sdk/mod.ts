// What a toolset is written with. Threads, programs and the like are imported from their own files, when they are needed.
export * from "./checks.ts";
export * from "./config_keys.ts";
export * from "./documents.ts";
export * from "./parameters.ts";
export * from "./sources.ts";
export * from "./tool.ts";
export * from "./toolset.ts";
