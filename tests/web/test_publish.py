"""What a page holds, what comes back from it, and the server of `etch play --web`."""

import base64
import gzip
import json
import re
import shutil
import threading
from http.client import HTTPConnection

import pytest
from playtest_kit import etch, prose

import etchdsl
from etchdsl.web.page import Settings
from etchdsl.web.server import Server, Site

UNRELEASED = """
in force: traits of every hand
ability of rug:
    text "Private: it flies."
    when selling begins: fly
    offer in closing:
        "Private: roll up {this}": put this in sold
    forbid staying if coins > 3 "Private: too rich."
after selling:
    if coins > 100:
        choose "Close early?" as closing:
            "Stay open" as staying
to fly:
    choose n from 1 to 2 "Private: how high?"
    record private_flight(n) "Private: it rises."
    until selling ends:
        forbid staying "Private: too high."
"""


@pytest.fixture(scope="module")
def page(bazaar):
    """No copy of the Rug is in the game."""
    path = bazaar.with_name("held.html")
    path.with_suffix(".rules").write_text(bazaar.read_text(encoding="utf-8") + UNRELEASED, encoding="utf-8")
    etch("publish", path.with_suffix(".rules"), "--to", path)
    return path


def contents(page):
    return gzip.decompress(base64.b64decode(re.search(r'id="contents"[^>]*>([^<]*)', page)[1])).decode()


def returned(page, path, **changes):
    version = json.loads(contents(page.read_text(encoding="utf-8")))["settings"]["version"]
    save = {
        "etch_save": 2,
        "title": "Bazaar </script><b>",
        "published": version,
        "seed": 1,
        "number": 0,
        "example": None,
    }
    save |= {"options": {}, "seats": ["human", "random"], "helper": "quick", "halted_at": None, "undone": []}
    save |= {"choices": [{"seat": 1, "by": "human", "answer": "2", "asked": True}]}
    path.write_text(json.dumps(save | {"undos_past_a_reveal": [], "halts_passed_by_auto": []} | changes))
    return path


def test_a_page_holds_the_cards_and_nothing_private(page):
    text = page.read_text(encoding="utf-8")
    held = contents(text)
    assert "Carpet" in held and "data:image/webp" in held
    assert not re.findall(r"(?i)private|\.rules|\.csv|\.png", held)
    assert "</script><b>" not in text and not re.findall(r"https?://", text)


def test_a_page_replaces_only_an_earlier_page(bazaar, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    assert "is not an earlier page" in prose(etch("publish", bazaar, "--to", tmp_path / "index.html", status=2))
    assert "must end in .html" in prose(etch("publish", bazaar, "--to", tmp_path / "index.pdf", status=2))


def test_a_returned_game_needs_its_version_or_the_rules(page, tmp_path, monkeypatch):
    save = returned(page, tmp_path / "back.etchsave")
    before = save.read_bytes()
    assert "resumed after 1 choice" in prose(etch("play", "--resume", save))
    assert save.read_bytes() == before
    monkeypatch.setattr("platformdirs.user_data_path", lambda *args, **kwargs: tmp_path)  # another computer's
    assert "was not published on this computer" in prose(etch("play", "--resume", save, status=2))
    assert "resumed after 1 choice" in prose(etch("play", page.with_suffix(".rules"), "--resume", save))


@pytest.mark.parametrize("changes", [{"published": "../../saves/x"}, {"published": 5}, {"seed": -1}, {"choices": 3}])
def test_a_damaged_returned_game_is_refused(page, tmp_path, changes):
    save = returned(page, tmp_path / "back.etchsave", **changes)
    assert "this save is damaged" in prose(etch("play", "--resume", save, status=1))


def test_the_server_refuses_other_sites_and_follows_edits(bazaar, tmp_path):
    rules = shutil.copytree(bazaar.parent, tmp_path / "game") / bazaar.name
    cards, told = rules.with_name("wares.csv"), []
    with Server(Site(etchdsl.load(rules), Settings({}), told.append)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()

        def get(path, headers=()):
            connection = HTTPConnection(*server.server_address)
            connection.request("GET", path, headers=dict(headers))
            reply = connection.getresponse()
            return reply.status, reply.read().decode()

        try:
            assert server.server_address[0] == "127.0.0.1"
            assert [get(server.folder)[0], get("/")[0]] == [200, 404]
            for header in [("Host", "example.org"), ("Origin", "null"), ("Sec-Fetch-Site", "cross-site")]:
                assert get(server.folder, [header])[0] == 403
            first = json.loads(get(f"{server.folder}status")[1])
            cards.write_text(cards.read_text().replace("red,4", "red,dear"))
            broken = json.loads(get(f"{server.folder}status")[1])
            assert broken["version"] == first["version"] and "wares.csv:2" in broken["faults"]
            cards.write_text(cards.read_text().replace("red,dear", "red,6"))
            mended = json.loads(get(f"{server.folder}status")[1])
            assert mended["version"] != first["version"] and not mended["faults"]
            assert "from 4 to 6" in told[-1] and told[-1] in contents(get(server.folder)[1])
        finally:
            server.shutdown()
