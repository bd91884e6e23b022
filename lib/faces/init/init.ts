import { existsSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "#base/errors.ts";
import { findPlaces } from "#base/places.ts";
import { type SourceEntry, sourceOf } from "#sdk/sources.ts";
import type { AnyToolset } from "#sdk/toolset.ts";
import type { PostgresSource } from "#clients/postgres/source.ts";
import { approve, isAsWritten, PROJECT_CONFIG } from "#host/config/approvals.ts";
import { depthIn, readLayer } from "#host/config/layer.ts";
import type { Options } from "#host/config/options.ts";
import type { Finding } from "#host/doctor.ts";
import { replaceFile } from "#host/files/replace.ts";
import { approveIfAllowed, ask } from "../consent.ts";
import { configText, sectionText } from "./config_text.ts";
import { Draft } from "./draft.ts";
import { createReader, readerSql } from "./reader_role.ts";
import { trySections } from "./trial.ts";

/** What was asked for, and where. */
export interface Request {
  project: string | undefined;
  dry_run: boolean;
  create_role: boolean;
  toolsets: AnyToolset[];
  options: Options;
}

/** What `init` did. */
export interface Initialized {
  file: string;
  /** The config that the project's files call for. */
  config: string;
  written: boolean;
  /** The names that went to the secrets file, or would. */
  secrets: string[];
  sources: Finding[];
  remarks: string[];
}

const SUPERUSER = /is a superuser|can act as/;

/** Writes a project's config from its Compose and env files, and tries each source. */
export async function init(request: Request): Promise<Initialized> {
  const { project, dry_run } = request;
  if (!project) throw new UsageError("This folder is no project", "Run this inside one, or pass --project");
  const [file, places] = [join(project, PROJECT_CONFIG), findPlaces()];
  const draft = new Draft(
    project,
    places,
    ({ origin, host, port }) =>
      !dry_run && ask(`The ${origin} names ${host}:${port}, which is not this machine. Send its credentials there?`),
  );
  const { secrets, remarks } = draft;
  for (const { name, host } of draft.sources.filter(({ isOff }) => isOff)) {
    remarks.push(
      `${name} is off and was not tried, since ${host} is not this machine. Run init in a terminal to allow it.`,
    );
  }
  const sources = dry_run ? [] : await trySources(draft, request);
  const sections = draft.sections();
  const done = { file, config: configText(sections), written: false, secrets: secrets.added, sources, remarks };
  if (dry_run) return done;

  if (existsSync(file) && !isAsWritten(file, places)) {
    const { values } = readLayer(file);
    const lacking = sections.filter(({ name, keys, isOff }) => {
      const key = name ? name.split(".") : Object.keys(keys);
      return !isOff && depthIn(values, key) < key.length;
    });
    if (lacking.length > 0) remarks.push(`It could also have:\n${lacking.map(sectionText).join("\n\n")}`);
    if (!await approveIfAllowed(file, places)) {
      remarks.push("It is not approved. Run init in a terminal to approve it.");
    }
    return done;
  }
  await replaceFile(file, done.config);
  await approve(file, places, { isWritten: true });
  return { ...done, written: true };
}

/** Tries each source. For a superuser's login it shows the SQL of a reader role, and runs that if the user says so. */
async function trySources(draft: Draft, request: Request): Promise<Finding[]> {
  const attempt = async (): ReturnType<typeof trySections> => {
    const sections = draft.serviceSections((file) => file);
    await draft.secrets.save();
    return trySections(sections, request);
  };
  const { findings, catalog } = await attempt();
  let hasNewRole = false;
  for (const finding of findings.filter(({ detail }) => SUPERUSER.test(detail))) {
    const source = draft.sources.find(({ name }) => name === finding.name)!;
    const entries = catalog.specs.find(({ name }) => name === "postgres")!.settings;
    const superuser = sourceOf((entries as Record<string, SourceEntry<PostgresSource>>)[source.name.split(".")[1]]);
    const sql = readerSql(superuser.database);
    finding.detail = `"${superuser.user}" is a superuser, which toolbox refuses. ` +
      `"toolbox init --create-role" runs this, with a new password:\n${sql}`;
    if (!request.create_role && !ask(`The login of ${source.name} is a superuser. Make this role instead?\n${sql}\n`)) {
      continue;
    }
    const login = await createReader(superuser);
    draft.useReader(source, login);
    await draft.secrets.save();
    const section = draft.serviceSections((file) => file).find(({ name }) => name === source.name)!;
    draft.remarks.push(`Made the role ${login.user}. Its login is:\n${sectionText(section)}`);
    hasNewRole = true;
  }
  return hasNewRole ? (await attempt()).findings : findings;
}
