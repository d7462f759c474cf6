import shutil
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ("gpu", "quic", "background-networking", "component-update", "sync")
# Charts of many panels scroll sideways. All others must be whole.
WIDER_THAN_A_PHONE = {
    *("effects", "pairs", "curriculum", "word-breakdowns"),
    *("ranking", "map", "histograms", "size", "typology-weights"),
}

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="no Chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    flags = ["--no-first-run", *(f"--disable-{each}" for each in QUIET)]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


@pytest.fixture
def tab(browser, client):
    """A phone's tab, which must meet no error, no dialog and no other host."""
    address, faults = str(client.base_url), []
    tab = browser.new_page(base_url=address, viewport={"width": 375, "height": 700})
    tab.on("console", lambda message: message.type == "error" and faults.append(message.text))
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("dialog", lambda dialog: faults.append(dialog.dismiss()))
    tab.on("request", lambda each: each.url.startswith(address) or faults.append(each.url))
    yield tab
    tab.close()
    assert faults == []


def test_search_and_follow_a_neighbour_by_keyboard(tab):
    tab.goto("/")
    tab.get_by_role("combobox").press_sequentially("<SC")
    expect(tab.get_by_role("option")).to_have_text(["<script>alert(1)</script>"], timeout=30_000)
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Enter")
    tab.wait_for_url("**/word?*")
    expect(tab.locator("h1")).to_have_text("<script>alert(1)</script>")
    link = tab.locator(".runs .in-all a").first
    neighbour = link.inner_text()
    link.focus()
    expect(tab.locator(".traced")).to_have_text([neighbour] * 4)
    tab.keyboard.press("Enter")
    expect(tab.locator("h1")).to_have_text(neighbour, timeout=30_000)


def test_every_kind_of_page_fits_a_phone(study, tab):
    for path in [
        *("/", "/ensembles", "/ensemble?ensemble=open", "/studies", "/study?study=both"),
        *("/comparisons", f"/comparison?{urlencode({'a': study.odd_name, 'b': 'moved'})}"),
        *("/word?word=كتاب", "/word?word=t1w3", "/search?q=t", "/languages"),
        *("/encoders", "/encoder?paraphrases=made&encoder=stand/in"),
        *("/wordstab", "/wordstab/stabilities", "/wordstab/ensemble-ranking?k=10"),
    ]:
        assert tab.goto(path).ok, path
        assert tab.evaluate("document.documentElement.scrollWidth") <= 375, path
        cut_off = tab.locator(".drawing").evaluate_all(
            "all => all.filter(it => it.scrollWidth > it.clientWidth).map(it => it.parentNode.id)"
        )
        assert set(cut_off) <= WIDER_THAN_A_PHONE, path
