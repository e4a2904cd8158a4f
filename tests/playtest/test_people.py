import json
import shutil

from playtest_kit import as_json, etch, prose

from etchdsl.session.start import Request, begin

GATE = """\
game "Gate" for 1 player
phase game:
    choose "Which foot?":
        "Left"
        "Right"
    play guard
phase guard:
    choose "What do you say?":
        "Friend": win "It opens."
        "Foe": lose "It stays shut."
"""


def test_saves_are_summed_up_by_version_once_each_and_past_damaged_ones(tmp_path):
    game, folder = tmp_path / "gate.rules", tmp_path / "saves"
    folder.mkdir()

    def playtest(name, seed, *lines):
        session = begin(Request(str(game), seed, save=folder / name))
        for line in lines:
            session.undo() if line == "undo" else session.comment(line) if "<" in line else session.take_line(line)

    game.write_text(GATE.replace("It opens", "It creaks"))
    playtest("old.etchsave", 1, "left", "friend")
    game.write_text(GATE)
    playtest("ann.etchsave", 1, "left", "<b>Unfair</b>", "foe")
    playtest("ann, earlier.etchsave", 1, "left")
    playtest("bob.json", 2, "right", "foe", "undo", "friend")
    game.write_text(f"# A remark makes no new version.\n{GATE}")
    playtest("cy.etchsave", 3, "right")
    shutil.copy(folder / "bob.json", folder / "copy.etchsave")
    (folder / "cut.etchsave").write_bytes((folder / "bob.json").read_bytes()[:300])
    edited = json.loads((folder / "cy.etchsave").read_bytes()) | {"seed": 9}
    edited["choices"][0]["answer"] = "Hop"
    (folder / "edited.etchsave").write_text(json.dumps(edited))

    words = "report", game, "--saves", folder, "--to", tmp_path / "page.html"
    found = as_json(*words)
    now, old = found["versions"]
    games = {each["file"]: each for each in now["games"]}
    assert {file: (each["outcome"], each["phase"], len(each["undos"])) for file, each in games.items()} == {
        "ann.etchsave": ("lost", "guard", 0),
        "bob.json": ("won", "guard", 1),
        "cy.etchsave": ("gave up", "guard", 0),
    }
    assert [(each["answer"], each["bot"]) for game in now["games"] for each in game["against_the_bot"]] == [
        ("Foe", "Friend")
    ]
    assert (now["differences"], old["differences"]) == ([], ["`phase guard` was changed."])
    assert sorted(found["repeats"]) == ["ann, earlier.etchsave", "copy.etchsave"]
    assert sorted(found["left_out"]) == ["cut.etchsave", "edited.etchsave"]
    assert "&lt;b&gt;Unfair" in (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "cut.etchsave is left out: this save is damaged" in prose(etch(*words))
