"""Drive a published page in Chromium, as a tester would."""

import os
import shutil
import time

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select

IS_THERE = bool(shutil.which("chromium") and shutil.which("chromedriver"))
PHONE, DESKTOP = (390, 844), (1280, 800)
PATIENCE = 60  # seconds, for a busy machine
SETTLED = ".room:not([aria-busy]) :is(.prompt, .result, .fault), #uncover"

# The next thing that a tester might tap, given a number from 0 to 1. The table comes before the list of answers.
_NEXT = """
const pick = (selector) => {
  const found = document.querySelectorAll(selector);
  return found[Math.floor(arguments[0] * found.length)];
};
if (document.querySelector("[aria-busy]")) return null;
if (document.querySelector(".result, .fault")) return "end";
const fresh = "button.open[aria-pressed=false], .part[aria-pressed=false]";
const ways = document.querySelector("[aria-pressed=true]") ? [".answer", fresh, ".more"] : [`${fresh}, .answer`];
return pick("#uncover") ?? (document.querySelector(".prompt") && ways.map(pick).find(Boolean));
"""


class Browser:
    def __init__(self, folder, motion=False):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        flags = ["--headless", "--disable-gpu", "--disable-background-networking", "--disable-component-update"]
        flags += [f"--user-data-dir={folder / 'profile'}"] + ([] if motion else ["--force-prefers-reduced-motion"])
        for flag in flags + (["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.add_experimental_option("prefs", {"download.default_directory": str(folder)})
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        self.folder = folder
        self.driver = webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))

    def open(self, url, size=PHONE):
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.driver.get(url)
        self.wait(f"#start, {SETTLED}")

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def until(self, find):
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            if found := find():
                return found
            time.sleep(0.02)
        raise AssertionError(f"the page stands still at: {self.text()} {self.errors()}")

    def wait(self, selector=SETTLED):
        return self.until(lambda: self.all(selector))[0]

    def text(self, selector="body"):
        return " ".join(
            " ".join(
                each.get_attribute("textContent" if selector != "body" else "innerText") for each in self.all(selector)
            ).split()
        )

    def press(self, label):
        """The button with these words, in the open dialog if there is one."""
        buttons = self.all("dialog button") or self.all("button:not(.lying)")
        next(each for each in buttons if each.text == label).click()

    def start(self, seed=1, seats=()):
        if self.all(".room"):
            self.press("Menu")
            self.press("New game")
        for menu, who in zip(self.all("[name=seat]"), seats, strict=False):
            Select(menu).select_by_value(who)
        self.driver.execute_script("document.querySelector('[name=deal]').value = arguments[0]", seed)
        self.wait("#start").click()
        self.wait()

    def next_tap(self, dice):
        """Nothing at the end of the game."""
        target = self.until(lambda: self.driver.execute_script(_NEXT, dice.random()))
        return None if target == "end" else target

    def sent(self):
        """The file that the page has just handed over."""
        file = self.until(lambda: next(self.folder.glob("*.etchsave"), None))
        return file.rename(file.with_suffix(".sent"))

    def errors(self):
        return [entry["message"] for entry in self.driver.get_log("browser")]
