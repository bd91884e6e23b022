// HTTP to a configured service: each request is sent once, and each failure names the address and a remedy.
export type { Deadline } from "./deadline.ts";
export { describe, type Endpoint, endpointFrom, hostAndPort, readCertificate } from "./http/endpoint.ts";
export { networkError, UNCONFIRMED } from "./http/network_errors.ts";
export { decodeReply, fetchJson, readText, refusalIn, statusError, unlessRefused } from "./http/reply.ts";
export { type HttpReply, type HttpRequest, segment, send } from "./http/request.ts";
