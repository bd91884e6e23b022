// HTTP to a configured service: each request is sent once, and each failure names the address and a remedy.
export type { Deadline } from "#sdk/deadline.ts";
export { describe, type Endpoint, endpointFrom, hostAndPort, readCertificate } from "./endpoint.ts";
export { networkError, UNCONFIRMED } from "./network_errors.ts";
export { decodeReply, fetchJson, readText, refusalIn, statusError, unlessRefused } from "./reply.ts";
export { type HttpReply, type HttpRequest, segment, send } from "./request.ts";
