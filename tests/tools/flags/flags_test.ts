import assert from "node:assert/strict";
import { Machine } from "../../harness.ts";
import { startFlipt } from "../../servers/flipt.ts";
import { tryOutages } from "../../servers/outages.ts";

for (const version of [1, 2] as const) {
  Deno.test(`flags in a fake of Flipt v${version}`, async (t) => {
    await using flipt = startFlipt(version);
    await using machine = new Machine();
    const session = await machine.serve(["--toolsets", "flags", "--write", "flags"], flipt.env);
    const text = async (name, args) => (await session.call(name, args)).text;
    const where = version === 2 ? " in live/default" : "";

    await t.step("are listed across pages, with their rules, rollouts and segments", async () => {
      assert.deepEqual((await text("flag_list", { limit: 2 })).split("\n").slice(1, -1), [
        "new-encoder: disabled (boolean) The faster encoder",
        "  segment beta → true",
        "  0% of entities → true",
        "  otherwise → false",
        "codec: enabled (variants av1, h264) Which codec",
        "  segment beta → av1 100%",
        "  otherwise → h264",
      ]);
      const { flags, total, next_offset } = await session.data("flag_list", { offset: 120 });
      assert.deepEqual([flags.map(({ key }) => key), total, next_offset], [["spare-118", "spare-119"], 122, undefined]);
      assert.match(await text("flag_list", { key: "codec" }), /segment beta: plan eq beta$/);
      await session.fails("flag_list", { key: "new-encodr" }, "not_found", /Did you mean "new-encoder"/);
    });

    await t.step("a mistyped namespace is told from an empty one", async () => {
      assert.match(await text("flag_list", { namespace: "billing" }), /^0 flags/);
      for (const key of [undefined, "codec"]) {
        await session.fails(
          "flag_list",
          { key, namespace: "biling" },
          "not_found",
          /no namespace .*Did you mean "billing"/,
        );
      }
    });

    await t.step("are evaluated, with the reason", async () => {
      const beta = { entity: 42, context: { plan: "beta", seats: 3 } };
      assert.equal(
        await text("flag_evaluate", { key: "new-encoder", ...beta }),
        `new-encoder is true for 42${where}: a rule or rollout matched (segment beta).`,
      );
      assert.match(
        await text("flag_evaluate", { key: "codec", entity: "ann" }),
        RegExp(`^codec is h264 for ann${where}: nothing matched`),
      );
    });

    await t.step("are toggled, and nothing else about them changes", async () => {
      const before = structuredClone(flipt.state.flags[1]);
      assert.equal(await text("flag_set", { key: "codec", enabled: false }), `codec is now disabled${where}.`);
      assert.deepEqual(flipt.state.flags[1], { ...before, enabled: false });
      assert.match(await text("flag_evaluate", { key: "codec", entity: "ann" }), /no variant .* disabled/);
      const typed = await machine.run(["flag-set", "new-encoder", "false", "--write", "flags"], { env: flipt.env });
      assert.match(typed.stdout, /was already disabled.*rollouts still come first/);
      flipt.state.meddles = true;
      if (version === 2) {
        await session.fails("flag_set", { key: "codec", enabled: true }, "unavailable", /Someone changed/);
      }
    });

    if (version === 2) return;
    await t.step("trouble is reported with the address, and passes", () => {
      const wrongEnv = { ...flipt.env, FLIPT_TOKEN: "wrong-pw-3d81" };
      return tryOutages({
        machine,
        server: flipt,
        toolset: "flags",
        call: ["flag_list", { limit: 1 }],
        env: flipt.env,
        wrongEnv,
      });
    });
  });
}

Deno.test("the environment of a fake of Flipt v2", async (t) => {
  await using flipt = startFlipt(2);
  await using machine = new Machine();
  const { state } = flipt;
  const [trial, staging, live] = state.environments;
  machine.config(`[flags.main]\n[flags.branch]\nenvironment = "trial"\n[flags.typo]\nenvironment = "liv"`);
  const session = await machine.serve(["--write", "flags"], flipt.env);
  const set = (enabled, source = "main") => ["flag_set", { source, key: "new-encoder", enabled }] as const;

  await t.step("is never a branch by default, whatever the list's order, and each result names it", async () => {
    for (const order of [[trial, staging, live], [live, trial, staging], [staging, trial, live]]) {
      state.environments = order;
      const enabled = !state.flags[0].enabled;
      assert.equal((await session.data(...set(enabled))).environment, "live");
      assert.equal(state.flags[0].enabled, enabled);
      assert.equal((await session.data("flag_list", { limit: 1 })).environment, "live");
      const { environment, value } = await session.data("flag_evaluate", { key: "new-encoder", entity: 1 });
      assert.deepEqual([environment, value], ["live", enabled]);
    }
    await session.fails("flag_list", { key: "codex" }, "not_found", /live\/default has no flag/);
    assert.deepEqual(state.otherFlags, {});
  });

  await t.step("is a branch if the config names one, and the result says so", async () => {
    const before = structuredClone(state.flags);
    assert.match(
      (await session.call(...set(true, "branch"))).text,
      /now enabled in trial\/default \(a branch of live\)/,
    );
    assert.deepEqual([state.otherFlags.trial[0].enabled, state.flags], [true, before]);
    await session.fails(...set(true, "typo"), "not_found", /Did you mean "live"/);
  });

  await t.step('is the one called "default", or the only one, where none is marked, and is never guessed', async () => {
    const chosenFrom = async (environments) => {
      state.environments = environments;
      return (await session.data("flag_list", { limit: 1 })).environment;
    };
    assert.equal(await chosenFrom([staging, { key: "default" }]), "default");
    assert.equal(await chosenFrom([trial, staging]), "staging");
    const { revision } = state;
    for (const unclear of [[staging, { key: "live" }], [live, { ...staging, default: true }], [trial]]) {
      state.environments = unclear;
      await session.fails(...set(false), "unavailable", /Set "environment"/);
    }
    assert.equal(state.revision, revision);
  });
});
