import { docx, glyphPdf, pdf, zipBomb } from "./files.mjs";
import { ask, button, expect, lastPrompt, skipOnboarding, test, upload, visit } from "./support.mjs";

test.beforeEach(({ page }) => skipOnboarding(page));

const toast = (page, text) => expect(page.locator(".toast", { hasText: text })).toBeVisible();

async function firstPage(page, name) {
  await visit(page, "documents");
  await page.locator(".card", { hasText: name }).getByRole("link", { name: "Open" }).click();
  return page.locator(".card .typed");
}

test("a PDF's passage is recalled with its page, which the reply cites and the student opens", async ({
  page,
  provider,
}) => {
  const filler = Array.from({ length: 30 }, (_, n) => `Section ${n} reviews pendulums and their periods.`);
  const progress = page.waitForFunction(() =>
    /Reading lab notes\.pdf.*page \d+ of 32/.test(document.body.textContent),
  );
  await upload(page, "lab notes.pdf", pdf([...filler, "The spring constant is 37 N/m.", "电容与距离成反比"]));
  await progress;
  await toast(page, "Added lab notes.pdf");
  await expect(page.locator(".unit[data-kind=doc_summary]")).toHaveCount(1);

  provider.script("See [lab notes.pdf p.31], not [lab notes.pdf p.99].");
  await ask(page, "What is the spring constant?");
  expect(lastPrompt(provider)).toMatch(/lab notes\.pdf[^\n]*31[\s\S]*37 N\/m/);
  await page.locator(".cite").click();
  await expect(page.locator(".card .typed")).toHaveText("The spring constant is 37 N/m.");
  await button(page, "Next").click();
  await expect(page.locator(".card .typed")).toHaveText("电容与距离成反比");
});

test("a locked PDF asks for its password", async ({ page }) => {
  await upload(page, "exam.pdf", pdf(["Question 1: define entropy."], { password: "sesame" }));
  await page.getByLabel("needs its password").fill("wrong");
  await page.keyboard.press("Enter");
  await page.getByLabel("That password was wrong").fill("sesame");
  await page.keyboard.press("Enter");
  await expect(await firstPage(page, "exam.pdf")).toHaveText("Question 1: define entropy.");
});

test("a PDF that stores bare glyph numbers is read through its own font", async ({ page }) => {
  await upload(page, "handout.pdf", await glyphPdf("电容：与电压无关"));
  await expect(await firstPage(page, "handout.pdf")).toHaveText("电容：与电压无关");
});

test("a Word file keeps its tables, powers and equations, and drops deleted text", async ({ page }) => {
  const run = (text, format = "") => `<w:r><w:rPr>${format}</w:rPr><w:t>${text}</w:t></w:r>`;
  const maths = (name, text) => `<m:${name}><m:r><m:t>${text}</m:t></m:r></m:${name}>`;
  const cell = (text) => `<w:tc><w:p>${run(text)}</w:p></w:tc>`;
  const body = `<w:p>${run("Use 10")}${run("3", '<w:vertAlign w:val="superscript"/>')}<w:del>${run("old")}</w:del></w:p>
    <w:p><m:oMath><m:f>${maths("num", "Q")}${maths("den", "U")}</m:f></m:oMath></w:p>
    <w:tbl><w:tr>${cell("x &lt; 3")}${cell("电压")}</w:tr></w:tbl>`;
  await upload(page, "report.docx", docx(body));
  const text = await firstPage(page, "report.docx");
  await expect(text).toHaveText(/^Use 10\^\{?3\}?\s.*\| x < 3 \| 电压 \|/s);
  await expect(text.locator("annotation")).toHaveText(["\\frac{Q}{U}"]);
});

test("a second file of the same name has a name of its own, and GBK is read", async ({ page, provider }) => {
  await upload(page, "notes.txt", "Capacitors store charge.");
  await toast(page, "Added notes.txt");
  await upload(page, "notes.txt", Buffer.from("b5e7c8ddc6f7b5c4d7f7d3c3cac7b4a2b4e6b5e7bac9a1a3", "hex"));
  await toast(page, "Added notes");
  provider.script("【notes.txt p.1；notes (2).txt, page 1】");
  await visit(page, "documents");
  await expect(page.locator(".card h2")).toHaveText(["notes (2).txt", "notes.txt"]);
  await visit(page, "");
  await ask(page, "Any feedback on these?");
  expect(lastPrompt(provider)).toContain("[notes (2).txt p.1]: 电容器的作用是储存电荷。");
  await page.locator(".cite").last().click();
  await expect(page.locator(".card .typed")).toHaveText("电容器的作用是储存电荷。");
});

test("the same text is one document however it was saved, and two can be compared", async ({
  page,
  provider,
}) => {
  const text = "Report A\n\nThe café's pendulum had a period of 2.01 s.\n";
  await upload(page, "a.txt", text);
  await toast(page, "Added a.txt");
  const fromWindows = Buffer.from(`\ufeff${text.normalize("NFD").replaceAll("\n", " \r\n")}`, "utf16le");
  await upload(page, "copy.txt", fromWindows);
  await toast(page, "You already have this, as a.txt");

  const dataTransfer = await page.evaluateHandle(() => {
    const data = new DataTransfer();
    data.items.add(new File(["# Report B\n\nThe pendulum had a period of 1.87 s."], "b.md"));
    return data;
  });
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await visit(page, "documents");
  await expect(page.locator(".card h2")).toHaveText(["b.md", "a.txt"]);
  for (const choice of await button(page, "Compare").all()) await choice.click();
  await button(page, "Ask for a comparison").click();
  const { text: prompt } = await provider.request(0);
  for (const part of ["a.txt", "2.01 s", "b.md", "1.87 s"]) expect(prompt).toContain(part);
});

test("a file that cannot be read is refused with the reason", async ({ page }) => {
  for (const [name, content, reason, type] of [
    ["scan.pdf", pdf([""]), "scan with no text"],
    ["broken.pdf", "not a PDF", "damaged"],
    ["cut.docx", docx("<w:p/>".repeat(50)).subarray(0, 90), "damaged"],
    ["bomb.docx", zipBomb(), "unpacks to far more"],
    ["slides.ppt", "x", "Save it as a PDF"],
    ["binary.txt", Buffer.from("7f454c4602010000", "hex"), "Save it again with the encoding UTF-8"],
    ["blank.md", " \n", "has no text"],
    ["huge.txt", Buffer.alloc(17 << 20, "word "), "too large"],
  ]) {
    await upload(page, name, content, type);
    await expect(page.locator(".toast", { hasText: `${name} was not added` })).toContainText(reason);
  }
  await visit(page, "documents");
  await expect(page.getByText("No documents yet.")).toBeVisible();
});
