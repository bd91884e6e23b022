import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { localSocket } from "../../../tools/docker/contexts.ts";
import { LogDecoder } from "../../../tools/docker/log_stream.ts";
import { Machine, runProgram, until } from "../../harness.ts";
import { makeCertificates } from "../../servers/certificates.ts";
import { DOCKER_CLIENT, NEEDS_DOCKER, startDocker } from "../../servers/docker.ts";
import { Proxy } from "../../servers/proxy.ts";
import { startSshd } from "../../servers/sshd.ts";

Deno.test("a private Docker daemon (needs root)", NEEDS_DOCKER, async (t) => {
  await using machine = new Machine();
  const tls = await makeCertificates(machine.path("tls"));
  await using docker = await startDocker({ tls });
  const compose = ["--label=com.docker.compose.project=shop", "--label=com.docker.compose.service=web"];
  await docker.run(
    "web",
    "sleep 600",
    ...compose,
    "--health-cmd=echo no database; exit 1",
    "--health-interval=1s",
    "--health-retries=1",
  );
  await docker.run(
    "job",
    `seq 3000; until [ -e /go ]; do sleep 0.2; done; echo "échec with $DB_PASSWORD" >&2; exit 3`,
    "--env=DB_PASSWORD=hunter2-c0ffee",
    "--env=MODE=fast-lane",
  );
  // The daemon reads stdout and stderr apart, so the last line waits until the others are in the log.
  await until(async () => /3000/.test(await docker.cli("logs", "--tail=1", "job")), "the job's output");
  await docker.cli("exec", "--detach", "job", "sh", "-c", ": > /go");
  await docker.cli("wait", "job");
  await docker.finish("tty", `printf '\\033[31mred\\033[0m\\nlast'`, "--tty");
  const session = await machine.serve(["--toolsets", "docker", "--write", "docker"], { DOCKER_HOST: docker.url });
  const text = async (name, args = {}) => (await session.call(name, args)).text;

  await t.step("--check fails for a container that has failed out of sight", async () => {
    const check = async (name) =>
      (await machine.run(["docker-ps", name, "--check"], { env: { DOCKER_HOST: docker.url } })).code;
    assert.deepEqual([await check("job"), await check("tty")], [3, 0]);
  });

  await t.step("the context that Docker's client would use is used", async () => {
    const client = (...args) => runProgram(DOCKER_CLIENT, args, { clearEnv: true, env: { HOME: machine.home } });
    const far = `host=tcp://127.0.0.1:${docker.port},ca=${tls.ca},cert=${tls.clientCert},key=${tls.clientKey}`;
    await client("context", "create", "far", "--docker", far);
    await client("context", "create", "dead", "--docker", `host=unix://${machine.root}/dead.sock`);
    await client("context", "use", "dead");
    const list = (env) => machine.run(["docker-ps", "--all"], { env: { DOCKER_HOST: "", ...env } });
    assert.match((await list({})).stderr, /dead\.sock/);
    assert.match((await list({ DOCKER_CONTEXT: "far" })).stdout, /^3 containers/);
    assert.match((await list({ DOCKER_CONTEXT: "dead", DOCKER_HOST: docker.url })).stdout, /^3 containers/);
    assert.match((await list({ DOCKER_CONTEXT: "gone" })).stderr, /no context "gone"/);
  });

  await t.step("the list shows health and the Compose project, and inspect says why a container stopped", async () => {
    const list = await until(async () => /[^]*unhealthy[^]*/.exec(await text("docker_ps"))?.[0]);
    assert.match(list, /2 stopped, of which 1 failed\.\nweb: Up .*\(unhealthy\), busybox, compose shop\/web$/);
    assert.match(await text("docker_inspect", { name: "web", stats: true }), /health check .*no database[^]*of memory/);
    const job = await session.call("docker_inspect", { name: "job" });
    assert.match(job.text, /Exit code 3[^]*DB_PASSWORD=\*\*\*[^]*échec with \*\*\*/);
    assert.doesNotMatch(JSON.stringify(job), /hunter2|fast-lane/);
    await session.fails("docker_inspect", { name: "wbe1" }, "not_found");
    await session.fails("docker_inspect", { name: "b" }, "not_found", /Choose from job, web\./);
  });

  await t.step("logs are right with and without a TTY, and are searched past the tail", async () => {
    const lines = async (args) => (await session.data("docker_logs", args)).lines;
    assert.deepEqual(await lines({ name: "job", lines: 3 }), ["2999", "3000", "échec with ***"]);
    assert.deepEqual(await lines({ name: "job", grep: "^7$" }), ["7"]);
    const beside = await lines({ name: "job", grep: "^(1|3000)$", around: 1 });
    assert.deepEqual(beside, ["1", "2", "--", "2999", "3000", "échec with ***"]);
    assert.deepEqual(await lines({ name: "job", grep: "hunter", around: 1 }), []);
    assert.deepEqual(await lines({ name: "tty", since: "1h" }), ["red", "last"]);
  });

  await t.step("a container is stopped and started, and a change is not sent twice", async () => {
    const state = () => docker.cli("inspect", "--format={{.State.Status}}", "web");
    await session.data("docker_control", { name: "web", action: "stop" });
    assert.equal(await state(), "exited");
    await using proxy = new Proxy(docker.socket);
    proxy.loseReplyTo = /^POST/;
    const { stderr } = await machine.run(["docker-control", "web", "start", "--write", "docker"], {
      env: { DOCKER_HOST: `tcp://${proxy.address}` },
    });
    assert.match(stderr, /may have been made/);
    assert.deepEqual([await state(), proxy.requests.filter((line) => line.startsWith("POST")).length], ["running", 1]);
  });

  await t.step("TLS needs the client's certificate", async () => {
    const source = `url = "tcp://127.0.0.1:${docker.port}"\nca = "${tls.ca}"`;
    const toml =
      `[docker.main]\n${source}\ncert = "${tls.clientCert}"\nkey = "${tls.clientKey}"\n[docker.stranger]\n${source}`;
    const remote = await machine.serve(["--config", machine.write("toolbox.toml", toml)]);
    assert.equal((await remote.data("docker_ps", { all: true })).total, 3);
    await remote.fails("docker_ps", { source: "stranger" }, "unavailable", new RegExp(`127.0.0.1:${docker.port}`));
  });

  await t.step("ssh goes through the user's own config and known hosts, and stays open", async () => {
    await using sshd = await startSshd(docker.url);
    const env = { DOCKER_HOST: `ssh://${sshd.user}@box` };
    sshd.trust(machine);
    const remote = await machine.serve(["--toolsets", "docker"], env);
    for (let call = 0; call < 3; call++) {
      assert.deepEqual((await remote.data("docker_logs", { name: "tty" })).lines, ["red", "last"]);
    }
    assert.equal(sshd.logins(), 1);
    for (
      const [wrong, message] of [[{ hostKey: "stranger" }, /host key/i], [
        { identity: "stranger" },
        /Permission denied/,
      ]]
    ) {
      sshd.trust(machine, wrong);
      assert.match((await machine.run(["docker-ps"], { env })).stderr, message);
    }
  });

  await t.step("a daemon that is stalled or stopped is named, and the first call after its start works", async () => {
    {
      using _stalled = docker.stall();
      const { stderr } = await machine.run(["docker-ps", "--timeout", "4"], { env: { DOCKER_HOST: docker.url } });
      assert.match(stderr, /docker\.sock did not answer/);
    }
    await docker.stop();
    await session.fails("docker_ps", {}, "unavailable", /docker\.sock/);
    await docker.start();
    assert.equal((await session.data("docker_ps", { all: true })).total, 3);
  });
});

Deno.test("a log's lines are the same wherever its bytes are cut", async () => {
  const stamp = "2025-03-14T09:30:00.000000000Z ";
  const lines = fc.array(fc.string({ unit: fc.constantFrom(..."a 1é日\x01") }));
  const property = fc.property(lines, fc.boolean(), fc.integer({ min: 1, max: 40 }), (lines, tty, size) => {
    const bytes = Buffer.concat(lines.flatMap((line) => {
      const message = Buffer.from(`${stamp}${line}\n`);
      return tty ? [message] : [Buffer.from([1, 0, 0, 0, 0, 0, 0, message.length]), message];
    }));
    const read: string[] = [];
    const decoder = new LogDecoder(tty, ({ text }) => read.push(text));
    for (let at = 0; at < bytes.length; at += size) decoder.push(bytes.subarray(at, at + size));
    decoder.end();
    assert.deepEqual(read, lines);
  });
  await fc.assert(property, { seed: 7 });
});

Deno.test("with no address and no context, the socket of Colima, Podman or Docker Desktop is found", () => {
  const host = { env: (name) => ({ HOME: "/h", XDG_RUNTIME_DIR: "/r" })[name] };
  for (const socket of ["/h/.colima/default/docker.sock", "/r/podman/podman.sock", "/h/.docker/desktop/docker.sock"]) {
    assert.equal(localSocket(host, (path) => path === socket), socket);
  }
});
