"""Measure published pages in Chromium: python benchmarks/pages.py etchinstone duel. docs/publishing.md has the figures.

Times are the processor's, of the thread that draws the page. The bots and the previews have threads of their own.
"""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import click

import etchdsl
from etchdsl.diagnostics import Report
from etchdsl.web.page import Settings, page

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from browser import PHONE, Browser  # noqa: E402

# It ends once the page has been drawn afresh.
_TAP = "arguments[0].click(); requestAnimationFrame(() => setTimeout(arguments[1]))"


def busy(browser: Browser) -> float:
    """In milliseconds, since the page was opened."""
    metrics = browser.driver.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
    return 1000 * next(each["value"] for each in metrics if each["name"] == "TaskDuration")


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
def main(names: tuple[str, ...]) -> None:
    print("| Game | Page | To publish | To open | A tap: median | slowest of 60 |\n" + "|---" * 6 + "|")
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            file, began = Path(folder, "game.html"), time.process_time()
            file.write_bytes(page(etchdsl.load(name), "0" * 12, Settings({}), Report()))
            publishing, browser = time.process_time() - began, Browser(Path(folder), motion=True)
            browser.driver.execute_cdp_cmd("Performance.enable", {"timeDomain": "threadTicks"})
            browser.open(file.as_uri(), PHONE)
            opening, dice, taps = busy(browser), random.Random(0), []
            browser.start()
            while len(taps) < 60 and (target := browser.next_tap(dice)):
                before = busy(browser)
                browser.driver.execute_async_script(_TAP, target)
                taps.append(busy(browser) - before)
            browser.driver.quit()
            figures = f"{opening:.0f} ms | {statistics.median(taps):.0f} ms | {max(taps):.0f} ms"
            print(f"| {name} | {file.stat().st_size // 1000} KB | {publishing:.1f} s | {figures} |", flush=True)


if __name__ == "__main__":
    main()
