// All that the tools use of the index, as one module to load on the first call.
export { decisionsAbout, decisionsCalled } from "./decision_search.ts";
export { Decisions, hasEffect } from "./decisions.ts";
export { Library } from "./documents/library.ts";
export { documentCalled } from "./documents/by_name.ts";
export { bestWithDocuments } from "./documents/search.ts";
export { entityCalled, referenceAt } from "./entity.ts";
export { conditionsFor } from "./filters.ts";
export { linksFrom, linksTo, quote } from "./links.ts";
export { newestFirst, openTasks, withTexts } from "./listing.ts";
export { Notes } from "./notes.ts";
export { openingOf, Search } from "./search.ts";
export { workersOn } from "./workers.ts";
