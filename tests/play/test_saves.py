import json
import os
import shutil
from pathlib import Path

import pytest

from etchdsl import shipped
from etchdsl.diagnostics import UsageFault

BOTH = "duel.rules --bot human --seed 1"
SAMPLE = Path(__file__).with_name("format_1.etchsave")


def answers(path):
    return [step["answer"] for step in json.loads(Path(path).read_bytes())["choices"]]


def test_every_choice_is_saved_at_once(duel, play, data_folder):
    seen = []

    def peek():
        seen.append([answers(path) for path in data_folder.glob("*")])

    play(BOTH, peek, "elk", peek, "dog", peek)
    assert seen == [[], [["elk"]], [["elk", "dog"]]]


def test_a_save_needs_none_of_the_games_files(duel, play):
    assert "To go on: etch play --resume\n" in play(BOTH, "elk", "dog")
    duel.unlink()
    duel.with_name("units.yaml").unlink()
    assert "Strength 10" in play("--resume", "ant").rpartition("> ant")[2]
    assert "resumed after 3 choices" in play("--resume")


def test_a_game_whose_files_have_moved_says_how_to_name_them(duel, play):
    play(f"{BOTH} --save game.json", "elk")
    Path("moved").mkdir()
    for file in (duel, duel.with_name("units.yaml")):
        file.rename(Path("moved", file.name))
    told = " ".join(play("--resume game.json", "reload", "keep it").split())
    assert told.count("etch play GAME --resume game.json") == 2
    assert "Nothing in the rules or the cards has changed" in play("moved --resume game.json", "reload")


def test_a_games_folder_may_follow_resume(duel, play):
    play(BOTH, "elk")
    assert "resumed after 1 choice" in play("--resume .")


def test_resume_passes_over_a_finished_game(duel, play):
    play(BOTH, "elk")
    play(BOTH, "ant", "bee", "cat", "dog")
    assert "Strength 5" in play("--resume")


def test_with_a_game_the_choices_are_played_under_its_files(duel, play, edit):
    play(f"{BOTH} --save s", "cat", "dog")
    units = duel.with_name("units.yaml")
    units.write_text("".join(reversed(units.read_text().splitlines(keepends=True))))
    edit(units, "fierce 2", "fierce 10")()
    assert "Strength 9," in play("--resume s")
    assert "Strength 17," in play("duel.rules --resume s")


def test_a_save_that_no_longer_fits_stays_whole(duel, play, edit):
    play(f"{BOTH} --save s", "elk", "dog")
    edit(duel, "< 7", "< 5")()
    assert "no longer fits" in play("duel.rules --resume s", "ant")
    assert answers("s") == ["elk", "dog"]


def test_an_answer_is_given_to_a_reworded_question_and_not_to_a_new_one(duel, play, edit):
    play(f"{BOTH} --save s", "cat")
    edit(duel, "Send which unit?", "Who goes in?")()
    assert "resumed after 1 choice" in play("duel.rules --resume s", "dog")
    edit(duel, "phase turn:\n", 'phase turn:\n    choose lost from hand "Lose which?"\n    put lost in deck\n')()
    told = " ".join(play("duel.rules --resume s").split())
    assert 'after 0 of its 2 choices, where the next no longer fits: "Lose which?" was not asked then' in told


def test_the_sample_of_format_1_opens(play):
    shutil.copy(SAMPLE, "s")
    output = play("--resume s", "redo")
    assert "Duel, resumed after 2 choices." in output
    assert "Strength 9," in output and "Strength 10," in output.rpartition("> redo")[2]


def test_a_save_of_format_1_goes_on_in_format_2(play):
    shutil.copy(SAMPLE, "s")
    play("--resume s", "redo")
    text = Path("s").read_text(encoding="utf-8")
    assert json.loads(text)["etch_save"] == 2 and "/games" not in text
    output = play("--resume s")
    assert "resumed after 3 choices" in output and "Strength 10," in output


def test_comments_and_undos_join_those_of_an_older_save(play):
    shutil.copy(SAMPLE, "s")
    assert "comment and then your words" in play("--resume s", "comment", "redo", "comment Too Slow, I think", "undo")
    play("--resume s", "redo")
    save = json.loads(Path("s").read_bytes())
    assert [(each["after_choice"], each["text"]) for each in save["comments"]] == [(3, "Too Slow, I think")]
    assert [(each["back_to_choice"], bool(each["phase"])) for each in save["undos"]] == [(2, False), (2, True)]


def test_a_save_holds_no_folder_and_no_notes_and_still_finds_its_files(duel, play, edit, tmp_path, data_folder):
    project = tmp_path / "private_folder"
    project.mkdir()
    rows = "".join(f"{name},{power},,unannounced\n" for power, name in enumerate(["ant", "bee", "cat", "dog"], 1))
    (project / "units.csv").write_text(f"name,Might,tricks,Notes\n{rows}")
    edit(duel, "units.yaml", (project / "units.csv").as_posix())()
    edit(duel, "    power: number\n", '    power: number\n    power from "Might"\n')()
    edit(duel, "the table has", "use turns\nthe table has")()
    game = duel.rename(project / "duel.rules").as_posix()
    play(f"{game} --bot human --set cat.power=5 --save s", "cat")
    play(f"{game} --bot human", "cat")
    for path in (Path("s"), *data_folder.iterdir()):
        text = path.read_text(encoding="utf-8")
        assert not any(word in text for word in ("private_folder", "unannounced", shipped.RULES.as_posix()))
    output = play("--resume s", "reload")
    assert "Strength 5," in output and "Nothing in the rules or the cards has changed" in output


@pytest.mark.parametrize("resumed", ["resumed after", "Name its rules as well"])
def test_a_save_holds_no_notes_even_of_cards_that_are_hard_to_export(duel, play, edit, monkeypatch, resumed):
    def refuse(*_):
        raise UsageFault("no format can hold them")

    if "after" not in resumed:
        monkeypatch.setattr("etchdsl.session.packing.export_files", refuse)
    rows = "".join(f"{name},1,{power},unannounced\n" for power, name in enumerate(["ant", "bee", "cat", "d" * 300], 1))
    duel.with_name("units.csv").write_text(f"Who,Name,power,Notes\n{rows}")
    edit(duel, "units.yaml", "units.csv")()
    edit(duel, "    power: number\n", '    power: number\n    name from "Who"\n    motto: text = " spaced "\n')()
    play(f"{BOTH} --save s", "cat")
    assert "unannounced" not in Path("s").read_text(encoding="utf-8")
    assert resumed in play("--resume s", status=0 if "after" in resumed else 2)
    assert "resumed after" in play(f"{duel.as_posix()} --resume s")


def changed(**entries):
    return json.dumps(json.loads(SAMPLE.read_bytes()) | entries).encode()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (lambda: SAMPLE.read_bytes()[:900], "damaged: it is cut short"),
        (lambda: b"", "not a saved game"),
        (lambda: b"\xff\x00\xfe\x80", "not a saved game"),
        (lambda: b"[" * 200_000, "not a saved game"),
        (lambda: b'{"name": "other"}', "not a saved game"),
        (lambda: changed(etch_save=3), "has format 3, and this version of Etch reads formats up to 2"),
        (lambda: changed(etch_save=2, cards={"Other": "units.yaml"}), "damaged: the game in it does not load"),
        (lambda: changed(seed="x"), "damaged: `seed` is wrong"),
        (lambda: changed(seats=["human"]), "damaged: the game in it does not load"),
        (lambda: changed(options={"speed": 3}), "damaged: the game in it does not load"),
        (lambda: changed(files={}), "damaged: the game in it does not load"),
        (lambda: changed(files={"duel.rules": "!"}), "damaged: one of the game's files"),
    ],
)
def test_a_damaged_or_newer_save_is_refused_and_left_alone(play, data, message):
    Path("s").write_bytes(data())
    assert message in play("--resume s", "1", status=1)
    assert Path("s").read_bytes() == data()


def test_a_save_stops_at_a_choice_that_no_longer_fits_and_stays_whole(play, data_folder):
    answers = [(1, "ant"), (2, "gnu"), (1, "cat")]
    data = changed(choices=[{"seat": seat, "by": "human", "answer": each, "asked": True} for seat, each in answers])
    Path("s").write_bytes(data)
    told = " ".join(play("--resume s", "bee").split())
    assert 'after 1 of its 3 choices, where the next no longer fits: "gnu" is no answer' in told
    assert "Player 2 sends Bee" in told
    assert Path("s").read_bytes() == data and len(list(data_folder.iterdir())) == 1


def test_save_never_writes_over_another_file(duel, play):
    before = duel.read_bytes()
    assert "own files" in play(f"{BOTH} --save duel.rules", "1", status=2)
    play("kuhn --bot human --save k")
    assert "is not a save of Duel" in play(f"{BOTH} --save k", "1", status=2)
    assert duel.read_bytes() == before


def test_an_earlier_save_of_the_same_game_is_set_aside(duel, play, data_folder):
    play(f"{BOTH} --save s", "elk")
    play(f"{BOTH} --save s", "ant")
    assert [answers("s"), *map(answers, data_folder.rglob("*.etchsave"))] == [["ant"], ["elk"]]


def test_a_file_that_changed_meanwhile_is_left_alone(duel, play, data_folder):
    play(f"{BOTH} --save s", "elk", lambda: Path("s").write_text("notes"), "dog")
    assert Path("s").read_text() == "notes"
    assert [answers(path) for path in data_folder.glob("*")] == [["elk", "dog"]]


def test_a_failed_write_keeps_the_last_save_and_the_game(duel, play, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    output = play(f"{BOTH} --save s", "elk", lambda: monkeypatch.setattr(os, "fsync", full), "dog", "ant")
    assert output.count("No space left") == 1
    assert "sends Ant" in output and "The game is not saved." in output
    assert answers("s") == ["elk"]
    assert list(Path().glob(".etch-*")) == []


def test_no_finished_game_is_deleted(duel, play, data_folder):
    play(BOTH, "ant", "bee", "cat", "dog")
    (first,) = data_folder.iterdir()
    for number in range(100):
        shutil.copy(first, data_folder / f"duel-20200101-000000-{number:04x}.etchsave")
    play(BOTH, "ant", "bee", "cat", "dog")
    assert len(list(data_folder.iterdir())) == 102


def test_a_save_that_holds_a_sheet_opens_though_the_sheet_is_now_in_doubt(duel, play):
    play(f"{BOTH} --save s", "cat")
    save = json.loads(Path("s").read_text(encoding="utf-8"))
    sheet = ["name,power,Quantity,trks", *(f"{name},{n},3,x" for n, name in enumerate(["ant", "bee", "cat", "dog"], 1))]
    rules = duel.read_text(encoding="utf-8").replace("units.yaml", "units.csv").split("\n")
    save |= {"etch_save": 1, "library": "rules", "files": {save["main"]: rules, "units.csv": sheet}}
    del save["cards"]
    Path("s").write_text(json.dumps(save), encoding="utf-8")
    assert "resumed after 1 choice" in play("--resume s")


def test_why_cites_no_file_that_only_the_save_has(duel, play):
    play(f"{BOTH} --save s", "cat")
    output = play("--resume s", "why cat.power")
    assert "duel.rules:3" in output and ".csv" not in output
