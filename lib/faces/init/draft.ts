// The config that is derived from a project's files.
import { existsSync } from "node:fs";
import { relative } from "node:path";
import { type Places, userConfigFile } from "#base/places.ts";
import { depthIn, readLayer } from "#host/config/layer.ts";
import { readCompose } from "./compose.ts";
import { literal, type Section } from "./config_text.ts";
import { decisionFolders, longInstructions } from "./knowledge.ts";
import { projectVariables } from "./project_files.ts";
import { isLocal, recognize, type Source } from "./recognize.ts";
import { Secrets } from "./secrets.ts";

/** A source with its name in the config, such as "postgres.main". */
export interface NamedSource extends Source {
  name: string;
  /** It is on another machine, and the user has not allowed its credentials to be sent there. */
  isOff: boolean;
}

export class Draft {
  readonly secrets: Secrets;
  readonly sources: NamedSource[] = [];
  readonly remarks: string[];
  #needsDocker: boolean;
  #hasEnvFiles: boolean;

  /** `allows` decides on each source that is on another machine. */
  constructor(private project: string, places: Places, allows: (source: Source) => boolean) {
    const { files, services } = readCompose(project);
    const variables = projectVariables(project);
    const { sources, remarks } = recognize(services, variables);
    this.secrets = new Secrets(project, [...variables, ...services.flatMap((service) => service.variables)], places);
    [this.remarks, this.#hasEnvFiles] = [remarks, variables.length > 0];
    // A table of the same name would be merged with the user's, and get its password or its right to write.
    const own = userConfigFile(places);
    const users = existsSync(own) ? readLayer(own).values : {};
    const isFree = (name: string): boolean =>
      depthIn(users, name.split(".")) < 2 && !this.sources.some((other) => other.name === name);
    this.#needsDocker = files.length > 0 && users.docker === undefined;
    for (const source of sources) {
      const label = source.label.toLowerCase().replace(/\W+/g, "_");
      const names = ["main", label, `${label}_${this.sources.length}`].map((name) => `${source.toolset}.${name}`);
      const name = names.find(isFree) ?? `${source.toolset}.project_${label}_${this.sources.length}`;
      this.sources.push({ ...source, name, isOff: !isLocal(source.host) && !allows(source) });
    }
  }

  /** Keeps the login of a source's reader role. From now on it takes the place of the project's own. */
  useReader({ name }: NamedSource, { user, password }: { user: string; password: string }): void {
    this.secrets.refer(user, [name, "reader_user"]);
    this.secrets.refer(password, [name, "reader_password"]);
  }

  /** The sections of the services. `pathOf` spells the path of an env file. */
  serviceSections(pathOf: (file: string) => string): Section[] {
    const sources = this.sources.map((source) => this.#sectionOf(source));
    const env_files = this.secrets.envFiles.map((file) => literal(pathOf(file)));
    return [
      ...env_files.length > 0 ? [{ name: "", comment: "Where ${NAME} is looked up", keys: { env_files } }] : [],
      ...sources,
      ...this.#needsDocker ? [{ name: "docker.main", comment: `The daemon that "docker ps" shows`, keys: {} }] : [],
    ];
  }

  /** All of the config. */
  sections(): Section[] {
    const [notes, workflows] = [decisionFolders(this.project), longInstructions(this.project)];
    return [
      ...this.serviceSections((file) => relative(this.project, file)),
      ...this.#hasEnvFiles ? [{ name: "env", comment: "Checks the env files, and shows no value", keys: {} }] : [],
      ...notes.length > 0 ? [{ name: "recall", comment: "Decision records", keys: { notes } }] : [],
      ...workflows.length > 0 ? [{ name: "context", comment: "Each section is a workflow", keys: { workflows } }] : [],
    ];
  }

  #sectionOf({ name, origin, host, keys, secrets, isOff }: NamedSource): Section {
    const values: Section["keys"] = {};
    for (const [key, value] of Object.entries(keys)) values[key] = value && literal(value);
    const reader = ["user", "password"].map((key) => [key, this.secrets.stored([name, `reader_${key}`])]);
    const hasReader = reader.every(([, value]) => value);
    for (const [key, value] of Object.entries(secrets)) {
      if (value && !(hasReader && key === "password")) values[key] = this.secrets.refer(value, [name, key]);
    }
    for (const [key, value] of hasReader ? reader : []) {
      values[key!] = this.secrets.refer(value!, [name, `reader_${key}`]);
    }
    const remark = isOff ? `. It is off, since ${host} is another machine` : "";
    return { name, comment: `From the ${origin}${remark}`, keys: values, isOff };
  }
}
