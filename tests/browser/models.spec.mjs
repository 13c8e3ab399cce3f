// What models add, in the app: notes, summaries, recall by meaning and exact counts.
import { FILLER, post } from "../models/support.mjs";
import { startRelay } from "../support/relay.mjs";
import {
  accessible,
  ask,
  button,
  expect,
  exportCourse,
  gate,
  lastPrompt,
  replies,
  send,
  settled,
  skipOnboarding,
  stored,
  test,
  units,
  visit,
} from "./support.mjs";

const CLAIM = "So if I raise the voltage, the capacitance goes up with it.";
const GENTLE = "Let us look at that together. What happens to Q while U rises?";
const NOTES = `

<tutor_notes>
concept: capacitance
said: the capacitance goes up with it
correction: Capacitance depends on the geometry alone.
</tutor_notes>`;
const TASK =
  "Help me solve this problem: in the experiment that we did in the school laboratory, the water bath " +
  "goes from -20 ℃ to 80 ℃, and the thermometer that the teacher gave our group is not calibrated, so " +
  "what is the range in kelvin?";
const SUMMARY = "Bath goes from -20 ℃ to 80 ℃, thermometer not calibrated; range in kelvin?";

const aid = (page, name) => page.getByRole("checkbox", { name });

async function switchOn(page, name) {
  await visit(page, "settings");
  await aid(page, name).check();
  await visit(page, "");
}

async function converse(page, provider, texts) {
  for (let i = 0; i < texts.length; i += 2) {
    provider.script(texts[i + 1]);
    await ask(page, texts[i]);
  }
}

test("a note becomes a mistake at no extra call, is never seen, and nothing heavy loads", async ({
  page,
  provider,
}) => {
  const fetched = [];
  page.context().on("request", (request) => fetched.push(request.url()));
  await skipOnboarding(page);
  const { opened, open } = gate();
  provider.script({ text: GENTLE + NOTES.slice(0, 9), split: true, hold: opened, rest: NOTES.slice(9) });
  await send(page, CLAIM);
  await expect(replies(page).last()).toHaveText(GENTLE);
  open();
  await settled(page);
  await expect(replies(page).last()).toHaveText(GENTLE);
  expect(provider.requests.map(({ system }) => system.includes("<tutor_notes>"))).toEqual([true]);

  await page.reload();
  await visit(page, "memory");
  await expect(units(page)).toContainText([/noted by the tutor.*goes up with it/s]);
  expect(await stored(page)).toContain("geometry alone");
  await button(units(page), "Go to the source").click();
  await expect(replies(page).last()).toBeVisible();
  expect(fetched.filter((url) => /\/models\/|assist|tokenizer|ort[.-]/.test(url))).toEqual([]);
});

test("notes that are cut off are neither shown, stored nor counted", async ({ page, provider }) => {
  await skipOnboarding(page);
  provider.script({ text: GENTLE + NOTES.slice(0, -4), cut: true });
  await ask(page, CLAIM);
  await expect(replies(page).last()).toHaveText(GENTLE);
  expect(await stored(page)).not.toContain("geometry");
});

test.describe("with a small model", () => {
  test.use({ relayArgs: ["--model", "qwen3:1.7b"] });

  test("no notes are asked for or taken", async ({ page, provider }) => {
    await skipOnboarding(page);
    await converse(page, provider, [CLAIM, GENTLE + NOTES]);
    expect(lastPrompt(provider)).not.toContain("tutor_notes");
    expect(await stored(page)).not.toContain("geometry");
  });
});

test.describe("with reading calls", () => {
  test.use({ relayArgs: ["--reading", "true"] });
  const READING = JSON.stringify({
    student: "answered",
    verdict: "wrong",
    concept: "capacitance",
    correction: "Capacitance depends on the geometry alone.",
    problem: "none",
  });

  test("a reply is read afterwards only if its note is missing", async ({ page, provider }) => {
    await skipOnboarding(page);
    await converse(page, provider, ["What is charge?", "A property.\n<tutor_notes>none</tutor_notes>"]);
    provider.script(GENTLE, READING);
    await ask(page, CLAIM);
    expect((await provider.request(2)).text).toContain(`Student: ${CLAIM}`);
    await visit(page, "mistakes");
    await expect(page.getByRole("main")).toContainText("geometry alone");
    expect(provider.requests).toHaveLength(3);
  });
});

test("a summary is taken only if it passes, and one that hangs gives way to a question", async ({
  page,
  provider,
}) => {
  await skipOnboarding(page);
  await switchOn(page, "Summaries by the model");
  provider.script("Where would you start?", { wait: gate().opened });
  await ask(page, TASK);
  const hanging = await provider.request(1);

  // Giving way uses up neither of a summary's two tries.
  provider.script("Yes.", { wait: gate().opened });
  await ask(page, "With the offset?");
  await expect.poll(() => Promise.race([hanging.closed, "open"])).toBe("cancelled");
  await provider.request(3);

  provider.script("273.15.", SUMMARY, { status: 429 });
  await ask(page, "What is the offset?");
  await provider.request(6);
  await visit(page, "memory");
  await expect(units(page)).toContainText([/noted by the tutor.*Bath goes from -20/s]);
  expect(await exportCourse(page)).not.toContain("Scripted failure");
});

test("a rerank is asked about lookalikes, and its failure does not stop the reply", async ({
  page,
  provider,
}) => {
  await skipOnboarding(page);
  await converse(page, provider, [
    "The spring I measured was stiff.",
    "OK.",
    "The spring I measured was slack.",
    "OK.",
  ]);
  await switchOn(page, "Tell lookalikes apart");
  provider.script({ status: 400 }, "Both.");
  await ask(page, "How was the spring I measured?");
  expect(provider.requests[2].text).toMatch(/1\. .*stiff\.\n2\. .*slack\./);
  await expect(replies(page).last()).toHaveText("Both.");
});

test.describe("on a small budget", () => {
  test.use({ relayArgs: ["--budget", "700"] });

  test("recall by meaning survives a failed download, then finds a paraphrase", async ({
    page,
    provider,
  }) => {
    test.slow();
    const fact = "My puppy chewed through the charger cable last night.";
    await skipOnboarding(page);
    await converse(page, provider, [fact, "Oh dear.", ...FILLER]);

    await page.context().route("**/*.onnx", (route) => route.abort(), { times: 1 });
    await visit(page, "settings");
    await aid(page, "Recall by meaning").check();
    await expect(page.getByText("Recall goes on by words")).toBeVisible({ timeout: 120_000 });
    await visit(page, "");
    await ask(page, "Which wire did our dog destroy?");
    expect(lastPrompt(provider)).not.toMatch(/<recalled>.*puppy/s);

    await visit(page, "settings");
    await button(page, "Try again").click();
    await expect(page.getByRole("progressbar", { name: "Downloading the model" })).toBeVisible();
    await expect(page.getByText("Ready.")).toBeVisible({ timeout: 300_000 });
    await accessible(page);
    await visit(page, "");
    await ask(page, "Which wire did our dog destroy?");
    expect(lastPrompt(provider)).toMatch(/<recalled>.*puppy/s);
    expect(await exportCourse(page)).toContain('"model":"Xenova/all-MiniLM-L6-v2"');
  });
});

test.describe("on a budget that recall fills", () => {
  test.use({ relayArgs: ["--budget", "400", "--notes", "false"] });

  test("near the limit the provider counts once, and the prompt shrinks to fit", async ({
    page,
    provider,
  }) => {
    await skipOnboarding(page);
    await converse(page, provider, FILLER);
    const counts = [];
    await page.route("**/count_tokens", (route) => {
      counts.push(route.request().postData());
      return route.fulfill({ json: { input_tokens: 480 } });
    });
    await ask(
      page,
      "What about leaves, the press, a bill, a sonnet, earthquakes, the sea, Rome and vaccines?",
    );
    expect(counts).toHaveLength(1);
    const sizeOf = (messages) => messages.map(({ content }) => content).join("").length;
    expect(sizeOf(provider.requests.at(-1).messages)).toBeLessThan(sizeOf(JSON.parse(counts[0]).messages));
  });

  test("a count that never comes does not hold up the reply", async ({ page, provider }) => {
    await skipOnboarding(page);
    await converse(page, provider, FILLER);
    await page.route("**/count_tokens", () => {});
    const given = page.waitForEvent("requestfailed", (request) => request.url().endsWith("/count_tokens"));
    provider.script("All the same.");
    await ask(
      page,
      "What about leaves, the press, a bill, a sonnet, earthquakes, the sea, Rome and vaccines?",
    );
    await expect(replies(page).last()).toHaveText("All the same.");
    await given;
  });
});

const local = test.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  relay: async ({}, use) => {
    const relay = await startRelay({ args: ["--max-output-tokens", "8"] });
    await relay.ready();
    await use(relay);
    await relay.stop();
  },
});

local("with the local model, the app's count is llama-server's", async ({ page, relay }) => {
  local.slow();
  const loaded = page
    .context()
    .waitForEvent("requestfinished", (request) => request.url().endsWith("tokenizer.json"));
  await skipOnboarding(page);
  await loaded;
  await expect(async () => {
    const sent = page.waitForRequest("**/v1/messages");
    await ask(page, "电容 C = Q/U，so what is \\frac{1}{3} of 12345.678 μF? 👩‍🔬");
    const { system, messages } = (await sent).postDataJSON();
    const { input_tokens } = await post(relay, "/v1/messages/count_tokens", { system, messages });
    await button(page, "What the tutor saw").last().click();
    const count = await page.getByRole("dialog").getByText("of 1,500").textContent();
    await page.keyboard.press("Escape");
    expect(count).toMatch(new RegExp(`^${input_tokens.toLocaleString("en")} of 1,500`));
  }).toPass({ timeout: 120_000 });
});
