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

    await t.step("are evaluated, with the reason", async () => {
      const beta = { entity: 42, context: { plan: "beta", seats: 3 } };
      assert.equal(
        await text("flag_evaluate", { key: "new-encoder", ...beta }),
        "new-encoder is true for 42: a rule or rollout matched (segment beta).",
      );
      assert.match(
        await text("flag_evaluate", { key: "codec", entity: "ann" }),
        /^codec is h264 for ann: nothing matched/,
      );
    });

    await t.step("are toggled, and nothing else about them changes", async () => {
      const before = structuredClone(flipt.state.flags[1]);
      assert.equal(await text("flag_set", { key: "codec", enabled: false }), "codec is now disabled.");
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
