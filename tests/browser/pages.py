"""The small site's pages, and what a reader does on them."""

SHORT = "usaaio/2030/round-1/1-short/"
CODE = "usaaio/2030/round-1/2-code/"
MOCK = "usaaio/2030/mock-1/1-by-hand/"
BANK = "usaaio/bank/1-numbers/"
LOAD_PARSER = """async () => {
  await import(new URL("parsing.js", document.querySelector("script[type=module]").src));
}"""
STORED = "Object.keys(localStorage).filter((key) => key.startsWith('editorial'))"


def part(page, label):
    return page.locator(f'.ed-part[data-part="{label}"]')


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def answer(page, label, text):
    box = part(page, label).get_by_role("textbox")
    box.fill(text)
    page.evaluate(LOAD_PARSER)  # as it is while a person types
    box.press("Enter")
    return part(page, label).locator(".ed-verdict")


def let_days_pass(page, days):
    """Moves the stored work into the past. The next page that loads sees it so."""
    older = """(key) => { const entry = JSON.parse(localStorage[key]);
      localStorage[key] = JSON.stringify({...entry, at: entry.at - days * 864e5}); }"""
    page.evaluate(f"(days) => {STORED}.forEach({older})", days)


def write_code(page, label, code):
    editor = part(page, label).locator(".ed-editor")
    editor.click()
    editor.locator(".ace_editor").wait_for()
    page.keyboard.press("ControlOrMeta+A")
    page.keyboard.insert_text(code)
