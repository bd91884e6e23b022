export * from "./sample_project.ts";
