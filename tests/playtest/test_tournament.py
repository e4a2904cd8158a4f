from playtest_kit import as_json, etch, leap, prose

THROWS = """\
game "Throws" for 2 players
each Player has:
    thrown: number
phase game:
    each player in turn:
        choose sign from 0 to 2 "Which sign?"
        set thrown to sign
    if seat(1).thrown is seat(2).thrown:
        tie "The same."
    let lead = seat(1).thrown - seat(2).thrown
    win for (seat(1) if lead is 1 or lead is -2 else seat(2)) "It wins."
""" + "".join(
    f"strategy {name}:\n    prefer {n}\n    leave the rest to random\n"
    for n, name in enumerate(["rock", "paper", "scissors"])
)


def test_a_circle_of_strategies_has_no_master_and_a_pair_has(tmp_path):
    game = tmp_path / "throws.rules"
    game.write_text(THROWS)
    found = as_json("tournament", game, "--bot", "rock,paper,scissors", "--games", 20)
    beats = {(each["player"], each["against"]) for each in found["results"] if each["low"] > 0.5}
    assert beats == {("paper", "rock"), ("scissors", "paper"), ("rock", "scissors")} and not found["dominant"]
    assert "paper dominates: it beats rock" in prose(etch("tournament", game, "--bot", "rock,paper", "--games", 20))


def test_alone_the_players_meet_the_same_deals(tmp_path):
    game = leap(tmp_path)
    assert "needs two players" in prose(etch("tournament", game, status=2))
    found = as_json("tournament", game, "--bot", "random,quick")
    assert found["results"][0]["value"] == 0 and not found["dominant"]  # no choice matters
