import base64
import os
import re
import shutil
import signal
import subprocess
from xml.etree import ElementTree

import pytest
from playtest_kit import LEAP, as_json, etch, leap, prose

from etchdsl.bots.batches import CHOICES, job_for, play
from etchdsl.game import load
from etchdsl.playtest import sizes
from etchdsl.playtest.report import study
from etchdsl.playtest.report.counts import counted_batch
from etchdsl.playtest.usage import card_ids

# Each oddity is planted: the Titan wins any game, the Mouse is never worth sending, no beast has a power of 999, no
# hand holds 9 cards, and the best answer to the toll is plain. Seat 1 wins ties.
BRAWL = """\
game "Brawl </title><script>alert(1)</script>" for 2 players

card Beast from "beasts.yaml":
    power: number, at least 0
    cost: number = 1
    den: number = 1
    knacks: list of Knack

the table has:
    deck: pile of Beast
each Player has:
    hand: zone of Beast, visible
    sent: zone of Beast, visible
    bonus: number

in force: traits of every sent
value might = sum(beast.power for each beast in sent) + bonus

trait frenzy: Knack
    increase might by 1 if this.power > 999 + count(deck)
trait howl(amount: number): Knack
    increase might by amount if this is in sent
    when contest begins:
        if count(deck) > 50:
            increase bonus by 1
trait burrow: Knack
    increase might by 1

phase game:
    put every Beast where it.den is 1 in deck
    shuffle deck
    each player in turn:
        put top 2 of deck in hand
    each player in turn:
        choose "Send which beast?":
            "{champion}" for each champion in hand:
                require champion.cost <= 5 "It costs too much."
                put champion in sent
            "Send the whole pack":
                require count(hand) > 8 "You have too few."
    each player in turn:
        choose "Pay the toll?":
            "Pay": reduce bonus by 1000
            "Refuse"
        choose "Bow to the crowd?":
            "Bow"
    play contest

phase contest:
    if seat(1).might >= seat(2).might:
        win for seat(1) "The first beast stands."
    win for seat(2) "The second beast stands."

bots aim for might
"""
BEASTS = """\
- {id: titan, name: "Titan $x^$ <img src=x onerror=alert(1)>", power: 500, cost: 4}
- {id: mouse, name: Mouse, power: 2}
- {id: wolf, name: Wolf, power: 4, knacks: [howl 2]}
- {id: boar, name: Boar, power: 6, knacks: [frenzy]}
""" + "".join(f"- {{id: ox{n}, name: Ox {n}, power: {6 + n % 2}}}\n" for n in range(5))


def brawl(folder):
    (folder / "beasts.yaml").write_text(BEASTS)
    (folder / "brawl.rules").write_text(BRAWL)
    return folder / "brawl.rules"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    found = as_json("report", brawl(folder), "--games", 400, "--to", folder / "page.html")
    return found, folder


def finding(report, words):
    (found,) = (each for each in report[0]["findings"] + report[0]["notes"] if words in each["headline"])
    return found


def test_the_planted_card_is_named_for_its_power(report):
    found = finding(report, "is stronger than the usual Beast")
    assert found["headline"].startswith("Titan") and "through its power." in found["detail"]
    assert report[0]["cards"][0]["id"] == "titan" and report[0]["cards"][0]["win_rate_taken"] == 1


def test_what_can_never_come_up_is_listed_and_nothing_else(report):
    unused = [each for each in report[0]["findings"] + report[0]["notes"] if each["section"] == "unused"]
    assert [each["headline"] for each in unused] == [
        "The trait frenzy never takes effect.",
        "The answer “Send the whole pack” is never offered in “Send which beast?”",
        "In the trait howl, the test “count(deck) > 50” never holds.",
    ]
    assert "Boar" in unused[0]["detail"] and unused[0]["place"].endswith("brawl.rules:19:7")


def test_choices_that_are_not_choices_and_cards_that_nobody_picks(report):
    assert "“Refuse”" in finding(report, "“Pay the toll?” always gets the same answer")["detail"]
    assert finding(report, "“Bow to the crowd?” is never a real choice")["commands"]
    assert finding(report, "Mouse is hardly ever picked")["depends_on_bot"] is False
    assert finding(report, "Seat 1 has an advantage") and finding(report, "Skill matters")


def test_the_page_needs_nothing_else_and_names_stay_text(report):
    page = (report[1] / "page.html").read_text(encoding="utf-8")
    assert "<script" not in page and "<img src=x" not in page
    assert all(re.match("#|data:", link) for link in re.findall(r'(?:src|href)="([^"]*)', page))
    charts = [ElementTree.fromstring(base64.b64decode(each)) for each in re.findall(r'base64,([^"]*)', page)]
    assert any("Titan $x^$ <img" in text for chart in charts for text in chart.itertext())


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_in_a_browser_every_chart_and_link_works_and_nothing_overflows(report):
    # The page forbids scripts, so another page holds it in a frame and measures it.
    (report[1] / "probe.html").write_text("""<iframe src="page.html" width="400" onload="
        const page = this.contentDocument, all = each => [...page.querySelectorAll(each)];
        document.body.textContent = [
            page.querySelector('#findings').textContent.includes('Titan'),
            all('img').length > 3 && all('img').every(image => image.naturalWidth > 0),
            all('a').every(link => page.querySelector(link.hash)),
            page.documentElement.scrollWidth <= 400,
        ]"></iframe>""")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", "--allow-file-access-from-files", "--dump-dom"]
    flags += [f"--user-data-dir={report[1] / 'profile'}"] + ["--no-sandbox"] * (
        hasattr(os, "geteuid") and os.geteuid() == 0
    )
    shown = subprocess.run(
        ["chromium", *flags, (report[1] / "probe.html").as_uri()], capture_output=True, text=True, timeout=120
    )
    assert "<body>true,true,true,true" in shown.stdout


def test_ctrl_c_or_the_deadline_ends_the_games_and_writes_what_is_known(tmp_path, monkeypatch):
    game, page = leap(tmp_path), tmp_path / "leap.html"
    monkeypatch.setattr(sizes.Deadline, "has_passed", lambda _: True)
    assert "as its time ran out" in prose(etch("report", game, "--to", page))
    monkeypatch.undo()
    monkeypatch.setattr(study, "scout", lambda *_: signal.raise_signal(signal.SIGINT))
    assert "as it was stopped" in prose(etch("report", game, "--to", page, "--games", 50, status=130))
    assert "50 games as it stands" in page.read_text(encoding="utf-8")


def test_each_card_of_an_answer_about_several_counts_as_taken(tmp_path):
    game = brawl(tmp_path)
    game.write_text(
        BRAWL.replace("top 2 of", "top 3 of").replace(
            "for each champion in hand:", "for each champion in hand for each rival in hand:"
        )
    )
    loaded = load(game)
    counts = counted_batch(card_ids(loaded), None, play(job_for(loaded, channels=CHOICES), 0, 30))[1]
    picked = sum(count.times for _, count in counts.each("picked"))
    assert 60 < picked <= 120  # two seats each name a pair, which may be one beast twice


def test_a_solo_game_with_an_option_a_fault_and_no_skill(tmp_path):
    game = leap(tmp_path, LEAP.replace("60 / wall.width", "60 / (leap - wall.width)"))
    result = etch("report", game, "--games", 400, "--to", tmp_path / "leap.html", status=1)
    findings = [line for line in result.stdout.splitlines() if line.startswith("- ")]
    assert findings[0].startswith("- The rules could not go on in")
    assert findings[1] == "- The bots do not clearly beat random play."
    assert any(line.startswith("- The option “shoes” moves the win rate from") for line in findings)


def test_a_bad_place_for_the_report_is_refused(tmp_path):
    game, notes = leap(tmp_path), tmp_path / "notes.html"
    notes.write_text("mine")
    assert "is not an earlier report" in prose(etch("report", game, "--to", notes, status=2))
    assert "own files" in prose(etch("report", game, "--to", game, "--force", status=2))
    assert "no folder" in prose(etch("report", game, "--to", tmp_path / "no" / "page.html", status=2))
    assert notes.read_text() == "mine"
