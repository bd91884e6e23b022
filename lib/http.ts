// HTTP to a configured service: each request is sent once, and each failure names the address and a remedy.
export { describe, type Endpoint, endpointFrom, hostAndPort, readCertificate } from "./http/endpoint.ts";
export { networkError } from "./http/network_errors.ts";
export { chunksOf, fetchJson, readText, refusalIn, statusError, unlessRefused } from "./http/reply.ts";
export { type Deadline, type HttpRequest, segment, send } from "./http/request.ts";
