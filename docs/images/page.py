"""Take page.png afresh: python docs/images/page.py"""

import io
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

import etchdsl
from etchdsl.diagnostics import Report
from etchdsl.web.page import Settings, page

sys.path.append(str(Path(__file__).parents[2] / "tests"))
from browser import Browser  # noqa: E402

HEIGHT, GAP = 700, 16


def screen(browser, name, width, seed, taps):
    file = browser.folder / f"{name}.html"
    file.write_bytes(page(etchdsl.load(name), "0" * 12, Settings({}, undo=True, hints=True), Report()))
    browser.open(file.as_uri(), (width, HEIGHT))
    browser.start(seed)
    for selector in taps:
        browser.wait(selector).click()
        time.sleep(1.5)  # for the previews
    return Image.open(io.BytesIO(browser.driver.get_screenshot_as_png()))


with tempfile.TemporaryDirectory() as folder:
    browser = Browser(Path(folder))
    encounter = [".hint", ".answer:has(.mark)"] * 9
    wide, narrow = (
        screen(browser, "etchinstone", 1180, 4, encounter),
        screen(browser, "hearts", 390, 3, [".lying.open"]),
    )
    browser.driver.quit()
both = Image.new("RGB", (wide.width + GAP + narrow.width, HEIGHT), "white")
both.paste(wide)
both.paste(narrow, (wide.width + GAP, 0))
both.quantize(dither=Image.Dither.NONE).save(Path(__file__).with_suffix(".png"), optimize=True)
