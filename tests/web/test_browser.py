"""Play published pages in Chromium, by clicking. With ETCH_TEST_EVERY_PAGE=1, every shipped game too."""

import json
import os
import random

import pytest
from browser import DESKTOP, IS_THERE, PHONE, Browser
from playtest_kit import etch, prose
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select

from etchdsl import shipped

pytestmark = pytest.mark.skipif(not IS_THERE, reason="needs chromium and chromedriver")
SEED = 6  # Player 1 is dealt a lot to sell, and a ware that fits none


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("browser"))
    yield browser
    browser.driver.quit()


@pytest.fixture
def browser(chromium):
    yield chromium
    assert chromium.errors() == []
    chromium.driver.execute_script("try { localStorage.clear() } catch {}")


@pytest.fixture(scope="module")
def page(bazaar):
    (intro := bazaar.with_name("intro.md")).write_text("Sell **lots**. <script>alert(1)</script>")
    etch("publish", bazaar, "--to", path := bazaar.with_name("played.html"), "--intro", intro, "--undo", "--hints")
    return path.as_uri()


def play_out(browser, seed=0):
    dice = random.Random(seed)
    while target := browser.next_tap(dice):
        target.click()


def test_a_game_is_played_kept_through_a_reload_and_sent_back(browser, page, bazaar, tmp_path):
    browser.open(page, PHONE)
    assert browser.text("h1") == "Bazaar </script><b>"
    assert browser.text(".introduction") == "Sell lots. <script>alert(1)</script>"
    browser.start(seed=2)
    browser.press("3")
    browser.until(lambda: browser.text(".prompt") == "Sell which wares?")
    browser.press("Undo")
    browser.press("2")
    browser.until(lambda: browser.text(".prompt") == "Sell which wares?")
    browser.press("Comment")
    browser.wait("dialog textarea").send_keys("Silk is <too> dear")
    browser.press("Keep this comment")
    table = browser.text(".felt")
    assert "<img src=x onerror=alert(1)>" in table and "</script><i>Rub</i> it." in table
    browser.open(page, DESKTOP)
    assert browser.text(".felt") == table
    play_out(browser)
    verdict = browser.text(".result h2")
    browser.wait("textarea").send_keys("Short and sweet")
    browser.press("Send this game")
    save = browser.sent().rename(tmp_path / "back.etchsave")
    assert save.stat().st_size < 2000 and len(json.loads(save.read_text())["undos"]) == 1
    resumed = prose(etch("play", "--resume", save))
    assert verdict in resumed and "Silk is <too> dear" in resumed
    etch("report", bazaar, "--saves", tmp_path, "--to", report := tmp_path / "report.html")
    assert "Short and sweet" in report.read_text(encoding="utf-8")


def test_a_combination_is_tapped_together_and_a_refused_card_says_why(browser, page):
    browser.open(page)
    browser.start(seed=SEED)
    browser.press("0")
    browser.wait(".lying.refused").click()
    assert "A lot is all of one colour." in browser.text("dialog")
    browser.press("Close")
    browser.wait(".lying.open").click()
    colors = {each.get_attribute("aria-label") for each in browser.all(".lying.open .emblem")}
    assert len(colors) == 1 < len({each.get_attribute("aria-label") for each in browser.all(".own .emblem")})
    assert "You have" in browser.wait(".answer small:not(:empty)").text
    browser.press("Hint")
    assert "Sell nothing" not in browser.wait(".answer:has(.mark)").text


def test_people_at_one_device_are_covered_and_can_play_by_keyboard(browser, page):
    browser.open(page)
    browser.start(seats=["human", "human"])
    assert browser.text("h1") == "Pass the device to Player 1" and not browser.all(".card")
    ActionChains(browser.driver).send_keys(Keys.ENTER).perform()
    assert browser.wait(".prompt").text.startswith("Player 1: Bid how much")
    assert len(browser.all(".others .card")) == 0 < len(browser.all(".own .card"))
    ActionChains(browser.driver).send_keys(Keys.DOWN, Keys.DOWN, Keys.ENTER).perform()
    browser.wait("#uncover")
    assert browser.text("h1") == "Pass the device to Player 2" and not browser.all(".card")
    play_out(browser)
    assert browser.all(".result")


def test_a_card_that_is_being_read_does_not_stay_over_the_cover(browser, page):
    browser.open(page)
    browser.start(seats=["human", "human"])
    browser.press("I am Player 1")
    browser.wait(".own .lying").click()
    assert browser.all("dialog .card")
    # Play moves on under an open card, as it does when a bot has finished thinking.
    browser.driver.execute_script("document.querySelector('.answer').click()")
    browser.wait("#uncover")
    assert browser.text() == "Pass the device to Player 2 I am Player 2 Pass the device to Player 2"
    assert not browser.all("dialog, .card")


def test_a_fault_is_shown_and_can_be_sent_back(browser, page, tmp_path):
    browser.open(page)
    browser.wait("[name='option tax']").send_keys(Keys.BACKSPACE, Keys.DELETE, "0")
    Select(browser.wait("[name='option days']")).select_by_visible_text("3")
    browser.start(seed=SEED, seats=["human", "random"])
    play_out(browser)
    assert "zero" in browser.text(".fault") and "line 58 of the rules" in browser.text(".fault")
    browser.press("Send this game")
    assert "bazaar.rules:58:" in etch("play", "--resume", browser.sent(), status=1).output


def test_the_page_says_if_it_cannot_store_anything(browser, page):
    refusal = {"source": "Storage.prototype.setItem = () => { throw new DOMException('full') }"}
    script = browser.driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", refusal)
    browser.open(page)
    browser.driver.execute_cdp_cmd("Page.removeScriptToEvaluateOnNewDocument", script)
    assert "does not let the page store anything" in browser.text(".alarm")
    browser.start()
    assert browser.all(".answer")


@pytest.mark.skipif(not os.environ.get("ETCH_TEST_EVERY_PAGE"), reason="takes minutes")
@pytest.mark.parametrize("name", shipped.games())
def test_every_shipped_game_is_clicked_to_its_end(browser, name, tmp_path):
    etch("publish", name, "--to", page := tmp_path / "game.html")
    browser.open(page.as_uri(), PHONE)
    browser.start()
    play_out(browser)
    verdict = browser.text(".result h2")
    browser.press("Send this game")
    assert verdict and verdict in prose(etch("play", "--resume", browser.sent()))
