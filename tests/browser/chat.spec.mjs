import {
  accessible,
  ask,
  box,
  button,
  expect,
  gate,
  lastPrompt,
  questions,
  replies,
  send,
  settled,
  skipOnboarding,
  stored,
  test,
  units,
  visit,
} from "./support.mjs";

test.beforeEach(({ page }) => skipOnboarding(page));

test("Markdown, formulas, tables and code are drawn while the reply streams", async ({ page, provider }) => {
  const end = gate();
  const text = [
    "**提示：**先画受力图",
    "Pens cost $3 and books $8, so $3x+8y=30$, \\(x=2\\), \\[y=3\\]",
    "| Item | Cost |\n|---|---|\n| pen | 3 |",
    "```python\ndef cost(x):\n    return 3 * x\n```",
    "电场⚡ and $\\frac{1",
  ].join("\n\n");
  provider.script({ chunks: [...text], split: true, crlf: true, hold: end.opened, rest: "}{2}$" });
  await send(page, "Show me");

  const reply = replies(page);
  await expect(reply).toContainText("电场⚡ and $\\frac{1");
  await expect(reply.locator("strong")).toHaveText("提示：");
  await expect(reply).toContainText("Pens cost $3 and books $8, so");
  await expect(reply.locator("annotation")).toHaveText(["3x+8y=30", "x=2", "y=3"]);
  await expect(reply.getByRole("cell")).toHaveText(["pen", "3"]);
  await expect(reply.locator(".hljs-keyword")).toHaveText(["def", "return"]);
  end.open();
  await settled(page);
  await expect(reply.locator(".katex")).toHaveCount(4);
});

test("a model's HTML, images and script links stay text", async ({ page, provider }) => {
  provider.script(
    '<img src="/x" onerror="document.title=1">\n\nA <b>tag</b> ![chart](https://example.com/c.png?q=secret) ' +
      "[run](javascript:alert(1)) $\\href{javascript:alert(1)}{x}$\n\n" +
      `${">".repeat(3000)} deep`,
  );
  await ask(page, "<i>2*3*4</i>");
  await expect(questions(page)).toHaveText("<i>2*3*4</i>");
  await expect(replies(page).locator(".maths[data-done]")).toHaveCount(1);
  await expect(replies(page)).toContainText("A <b>tag</b>");
  await expect(replies(page).locator("img, b")).toHaveCount(0);
  await expect(replies(page).locator("a")).toHaveText(["chart"]);
  const policy = (await page.request.get("/")).headers()["content-security-policy"];
  expect(policy).toContain("script-src 'self' 'wasm-unsafe-eval';");
});

test("Stop keeps what arrived and cancels the provider", async ({ page, provider }) => {
  provider.script({ text: "First, draw", hold: gate().opened }, "First, draw the forces.");
  await send(page, "How do I start?");
  await expect(replies(page)).toHaveText("First, draw");
  await button(page, "Stop").click();
  expect(await provider.requests[0].closed).toBe("cancelled");
  await expect(page.getByText("Incomplete")).toBeVisible();

  await button(page, "Retry").click();
  await expect(replies(page)).toHaveText(["First, draw the forces."]);
  await expect(questions(page)).toHaveCount(1);
});

for (const [how, step] of Object.entries({
  "a closed connection": { cut: true },
  "the length limit": { stop: "max_tokens" },
  "an error event": { error: "overloaded_error" },
})) {
  test(`a reply ended by ${how} is kept, marked, and teaches nothing`, async ({ page, provider }) => {
    provider.script({ text: "The acceleration is defined as g = 9.", ...step });
    await ask(page, "What is g?");
    await page.reload();
    await expect(replies(page)).toHaveText("The acceleration is defined as g = 9.");
    await expect(page.getByText("Incomplete")).toBeVisible();
    await expect(button(page, "Retry")).toBeVisible();
    await expect(units(page).filter({ hasText: "g = 9" })).toHaveCount(0);
  });
}

test("each failure is a plain sentence with a retry, and the question is kept", async ({
  page,
  provider,
  relay,
}) => {
  const alert = page.locator(".history").getByRole("alert");
  provider.script({ status: 401 }, { status: 429, headers: { "x-should-retry": "false" } }, { text: "" });
  await ask(page, "Why is the sky blue?");
  await expect(alert).toContainText("refused the server's key");
  await button(page, "Retry").click();
  await expect(alert).toContainText("The model is busy");
  await button(page, "Retry").click();
  await expect(alert).toContainText("empty reply");

  provider.reply = { tooLong: true };
  await button(page, "Retry").click();
  await expect(alert).toContainText("too long for the model");

  await relay.kill();
  await button(page, "Retry").click();
  await expect(alert).toContainText("cannot be reached");
  await relay.restart();
  provider.reply = "Scattering.";
  await page.reload();
  await button(page, "Retry").click();
  await expect(replies(page)).toHaveText(["Scattering."]);
  await expect(questions(page)).toHaveText(["Why is the sky blue?"]);
});

test("a relay killed mid-stream leaves the reply so far, and Retry finishes it", async ({
  page,
  provider,
  relay,
}) => {
  provider.script({ text: "The field is", hold: gate().opened }, "The field is uniform.");
  await send(page, "Describe the field");
  await expect(replies(page)).toHaveText("The field is");
  await relay.kill();
  await expect(page.getByText("The reply was cut off.")).toBeVisible();
  await expect(page.getByText("Incomplete")).toBeVisible();
  await relay.restart();
  await button(page, "Retry").click();
  await expect(replies(page)).toHaveText(["The field is uniform."]);
});

test("Stop ends the wait for a model that is still loading", async ({ page, provider }) => {
  await page.route("**/v1/messages", (route) =>
    route.fulfill({ status: 503, json: { error: { code: "model_loading", message: "Loading" } } }),
  );
  await page.route("**/api/info", () => {});
  const waiting = page.waitForRequest("**/api/info");
  await send(page, "Is anyone there?");
  await waiting;
  await button(page, "Stop").click();
  await page.unrouteAll({ behavior: "ignoreErrors" });
  await button(page, "Retry").click();
  await expect(replies(page)).toHaveText(["OK."]);
  expect(provider.requests).toHaveLength(1);
});

test("a reply that reaches the page a byte at a time is whole", async ({ page, provider }) => {
  await page.evaluate(() => {
    const { fetch } = window;
    window.fetch = async (...request) => {
      const response = await fetch(...request);
      const transform = (chunk, out) => {
        for (const byte of chunk) out.enqueue(Uint8Array.of(byte));
      };
      return new Response(response.body?.pipeThrough(new TransformStream({ transform })), response);
    };
  });
  provider.script({ chunks: ["电容 is ", "👩‍🔬 5 μF"] });
  await ask(page, "How much?");
  await expect(replies(page)).toHaveText(["电容 is 👩‍🔬 5 μF"]);
});

test("a growing reply is followed, unless the student has scrolled up to read", async ({
  page,
  provider,
}) => {
  const lines = (word) => Array.from({ length: 60 }, (_, n) => `${word} ${n}.\n\n`).join("");
  const more = gate();
  provider.script({ text: lines("Early"), hold: more.opened, rest: lines("Late") });
  await send(page, "Tell me at length");
  await expect(replies(page).getByText("Early 59.")).toBeInViewport();
  const read = replies(page).getByText("Early 10.");
  await read.evaluate(async (line) => {
    line.scrollIntoView();
    await new Promise(requestAnimationFrame);
  });
  more.open();
  await expect(button(page, "What the tutor saw")).toBeVisible();
  await expect(replies(page)).toContainText("Late 59.");
  await expect(read).toBeInViewport();
  await ask(page, "And then?");
  await expect(replies(page).last()).toBeInViewport();
});

test("the last reply stays in sight as the oldest turns leave the page", async ({ page, provider }) => {
  for (let n = 1; n <= 14; n++) {
    provider.script(`Start from $x = ${n}$.\n\nWhat changes?\n\nWhat stays the same in problem ${n}?`);
    await ask(page, `Problem ${n}`);
    await expect(replies(page).getByText(`in problem ${n}?`)).toBeInViewport();
  }
  await expect(button(page, "Show earlier turns")).toBeAttached();
});

test("a prompt that the provider finds too long is shrunk and sent again", async ({ page, provider }) => {
  provider.reply = "There is a good deal to say about that, and most of it can wait. ".repeat(20);
  for (const topic of ["owls", "tea", "tides", "chess"]) await ask(page, `Tell me about ${topic}`);
  provider.script({ tooLong: true }, "Shorter now.");
  await ask(page, "And bread?");
  await expect(replies(page).last()).toHaveText("Shorter now.");
  expect(lastPrompt(provider).length).toBeLessThan(provider.requests.at(-2).text.length);
});

test("regenerating and editing put new versions in the place of the old", async ({ page, provider }) => {
  provider.script("R = 12 Ω", { status: 401 }, "R = 8 Ω", "C = 3 F");
  await ask(page, "Find the resistance");
  await button(page, "Regenerate").click();
  await expect(page.getByText("refused the server's key")).toBeVisible();
  await expect(replies(page), "a failed attempt gives the old reply back").toHaveText(["R = 12 Ω"]);
  await button(page, "Regenerate").click();
  await expect(replies(page)).toHaveText(["R = 8 Ω"]);
  await settled(page);
  expect(lastPrompt(provider)).not.toContain("12 Ω");

  await button(page.locator(".turn.student"), "Edit").click();
  await page.getByRole("dialog").getByRole("textbox").fill("Find the capacitance");
  await button(page, "Ask again").click();
  await expect(replies(page)).toHaveText(["C = 3 F"]);
  await expect(questions(page)).toHaveText(["Find the capacitance"]);
  expect(lastPrompt(provider)).not.toMatch(/Ω|resistance/);

  await button(page.locator(".turn.student"), "Previous version").click();
  await expect(replies(page)).toHaveText(["R = 8 Ω"]);
  await button(page.locator(".turn.tutor"), "Previous version").click();
  await settled(page);
  await page.reload();
  await expect(page.locator(".said")).toHaveText(["Find the resistance", "R = 12 Ω"]);
});

test("regenerations that break off, or a reload during one, never lose the good reply", async ({
  page,
  provider,
}) => {
  provider.script("A good hint.", { text: "Well", cut: true }, { text: "Hmm", hold: gate().opened });
  await ask(page, "Find the resistance");
  await button(page, "Regenerate").click();
  await expect(page.locator(".versions")).toHaveText("1 / 2");
  await expect(replies(page)).toHaveText(["A good hint."]);
  await button(page, "Regenerate").click();
  await expect.poll(() => stored(page)).toContain("Hmm");
  await page.reload();
  await expect(replies(page)).toHaveText(["A good hint."]);
  await expect(button(page, "Retry")).toBeHidden();
  await button(page, "Next version").click();
  await expect(replies(page)).toHaveText(["Well"]);
});

test("a question asked in another tab meanwhile does not come between a question and its reply", async ({
  page,
  context,
  provider,
}) => {
  const slow = gate();
  provider.script({ wait: slow.opened, text: "Owls answer." }, "Tea answer.");
  await send(page, "owls?");
  await provider.request(0);
  const other = await context.newPage();
  await other.goto("/");
  await ask(other, "tea?");
  slow.open();
  for (const tab of [page, other]) {
    await expect(tab.locator(".said")).toHaveText(["owls?", "Owls answer.", "tea?", "Tea answer."]);
  }
});

test("another tab is told that a reply is on its way, and offers a retry only if that tab goes", async ({
  page,
  context,
  provider,
}) => {
  await page.route("**/v1/messages", () => {});
  await send(page, "Tell me about owls");
  const other = await context.newPage();
  await other.goto("/");
  await expect(other.getByText("The tutor is answering in another tab")).toBeVisible();
  await expect(button(other, "Retry")).toBeHidden();
  expect(provider.requests).toEqual([]);
  await page.close();
  await button(other, "Retry").click();
  await expect(replies(other)).toHaveText(["OK."]);
});

test("an old question can be retried, and edited during a stream, in its own place", async ({
  page,
  provider,
}) => {
  provider.script({ status: 400 }, "Tea answer.", "Owls answer.", { text: "Chess", hold: gate().opened });
  await ask(page, "owls?");
  await ask(page, "tea?");
  await button(page, "Retry").click();
  await expect(page.locator(".said")).toHaveText(["owls?", "Owls answer.", "tea?", "Tea answer."]);
  await settled(page);

  provider.script("Bats answer.");
  await send(page, "chess?");
  await expect(replies(page).last()).toHaveText("Chess");
  await button(page.locator(".turn.student").first(), "Edit").click();
  await page.getByRole("dialog").getByRole("textbox").fill("bats?");
  await button(page, "Ask again").click();
  await expect(replies(page)).toHaveText(["Bats answer.", "Tea answer.", "Chess"]);
  await expect(questions(page)).toHaveText(["bats?", "tea?", "chess?"]);
});

test("a reply and its code can be copied, and a draft survives a reload", async ({ page, provider }) => {
  provider.script("Try:\n\n```\nx = 1\n```");
  await ask(page, "Code, please");
  for (const [name, copied] of [
    ["Copy code", "x = 1"],
    ["Copy", "Try:\n\n```\nx = 1\n```"],
  ]) {
    await button(page.locator(".turn.tutor"), name).click();
    await box(page).fill("");
    await box(page).press("ControlOrMeta+V");
    await expect(box(page)).toHaveValue(copied);
  }
  await page.reload();
  await expect(box(page)).toHaveValue(/x = 1/);
});

test("a message past the limit is refused, and stays in the box", async ({ page, provider }) => {
  await box(page).evaluate((box) => (box.value = "a long line\n".repeat(90_000).replaceAll("\n", " ")));
  await box(page).press("Enter");
  await expect(page.locator(".toast")).toContainText("too large");
  expect(await box(page).evaluate((box) => box.value.length)).toBe(1_080_000);
  expect(provider.requests).toEqual([]);
});

test("the Enter that picks a word in an input method sends nothing", async ({ page, provider }) => {
  async function compose(field, text) {
    await field.fill(text);
    await field.dispatchEvent("keydown", { key: "Enter", isComposing: true });
    await field.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
    await expect(field).toHaveValue(text);
    await field.press("Enter");
  }
  await compose(box(page), "电容");
  await expect(replies(page)).toHaveText(["OK."]);
  expect(provider.requests).toHaveLength(1);

  await button(page, "New course").click();
  await compose(page.getByRole("textbox", { name: "Course" }), "物理");
  await expect(page.getByText("2 of 3")).toBeVisible();
});

test("sessions are listed, marked solved and opened, and search finds what was said", async ({ page }) => {
  await ask(page, "平行板电容器的电容与距离成反比");
  await button(page.locator(".bar"), "Solved").click();
  await button(page, "New session").click();
  await expect(questions(page)).toHaveCount(0);
  for (let n = 0; n < 12; n++) await ask(page, `Entropy question ${n}`);
  await page.reload();

  const sessions = page.locator(".session");
  await expect(sessions).toHaveCount(2);
  await expect(sessions.filter({ hasText: "Solved" })).toHaveCount(1);
  await expect(questions(page).first()).toHaveText("Entropy question 2");
  await sessions.last().click();
  await expect(questions(page).first()).toBeInViewport();
  await expect(questions(page).first()).toContainText("平行板");
  await button(page, "Show later turns").click();
  await expect(questions(page)).toHaveCount(13);

  await visit(page, "search");
  await page.getByRole("textbox").fill("ENTROPY 11");
  await page.keyboard.press("Enter");
  await page.locator(".hit").first().click();
  await expect(page.locator(".turn:focus")).toContainText("Entropy question 11");
});

test("each course and each learner has a memory of their own", async ({ page, provider, context }) => {
  await ask(page, "Remember that my project is called Bluefin");
  await button(page, "New course").click();
  await page.getByRole("textbox", { name: "Course" }).fill("Chemistry");
  await button(page, "Next").click();
  await skipOnboarding(page);
  await ask(page, "What is my project called?");
  expect(lastPrompt(provider)).not.toContain("Bluefin");

  await visit(page, "search");
  await button(page, "In all courses").click();
  await page.getByRole("textbox").fill("bluefin");
  await page.keyboard.press("Enter");
  await page.locator(".hit").first().click();
  await expect(questions(page)).toContainText(["Bluefin"]);
  await page.getByLabel("Current course").selectOption("Chemistry");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Chemistry");

  await visit(page, "settings");
  await button(page, "Add a learner").click();
  await page.getByLabel("Name", { exact: true }).fill("Second");
  await page.keyboard.press("Enter");
  await skipOnboarding(page);
  await expect(page.getByRole("option")).toHaveText(["Untitled course"]);

  const tab = await context.newPage();
  await tab.goto("/");
  await expect(tab.getByText("Who is studying?")).toBeVisible();
  await accessible(tab);
  await button(tab, "First learner").click();
  await expect(tab.getByRole("option")).toHaveText(["Untitled course", "Chemistry"]);
});
