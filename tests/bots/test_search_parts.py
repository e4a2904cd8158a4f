"""The parts of the search, each called on its own in the interpreter."""

from collections import Counter
from itertools import permutations

import pytest
from bot_kit import rules_of

from etchdsl.bots.batch_kernel import extendable
from etchdsl.bots.catalog import BUDGETS
from etchdsl.bots.outlooks import is_behind
from etchdsl.bots.search.kernel import SearchKernel
from etchdsl.bots.search.plans import MOST_PLANS
from etchdsl.bots.search.race import MOST_GUESSES
from etchdsl.bots.search.worth import POINT, WON
from etchdsl.machine.engines import backend
from etchdsl.machine.program import MENU, MENU_SIZE, STOP_AT_HORIZON

RULES = """
game "Steps" for 1 player
the table has:
    gold: number
phase game:
    play earning
    choose "And now?":
        "Win": win "Won."
        "Lose": lose "Lost."
phase earning:
    repeat 2 times:
        choose n from 1 to 3 "How much?"
        increase gold by n
score gold
bots look ahead to the end of earning
bots aim for 10 * gold
"""


class Bench:
    def __init__(self, game):
        self.game, program = game, extendable(game.program)
        self.kernel = SearchKernel(program, game)
        self.machine = backend(program, "interpreter", [])
        self.scratch = self.machine.zeros(program.scratch_cells)
        self.write(self.kernel.space.budget, BUDGETS["quick"])
        self.write(STOP_AT_HORIZON, [1])

    def stand(self, *answers):
        state = self.game.start()
        for answer in answers:
            state.choose(answer)
        self.cells = self.machine.memory(state.cells)
        self.offer([choice.answer for choice in state.choices])
        return state

    def offer(self, answers):
        self.write(MENU, answers)
        self.write(MENU_SIZE, [len(answers)])

    def call(self, name, *arguments):
        return self.machine.call(self.kernel.space.name(name), self.cells, self.scratch, *arguments)

    def write(self, region, cells, start=0):
        self.scratch[region.start + start : region.start + start + len(cells)] = cells

    def read(self, region, count, start=0):
        return list(self.scratch[region.start + start : region.start + start + count])


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    bench = Bench(rules_of(tmp_path_factory.mktemp("parts"), RULES))
    bench.stand()
    return bench


@pytest.mark.parametrize(
    ("answers", "worth"),
    [
        (["2"], 20 * POINT - 1),  # the aim, less one for each answer
        (["2", "3", "Win"], WON + 5 * POINT - 3),  # a win goes by the score
        (["2", "3", "Lose"], -WON + 50 * POINT),  # and a loss by the aim
    ],
)
def test_worth(bench, answers, worth):
    bench.stand(*answers)
    assert bench.call("worth", 0) == worth


def test_ways_to_one_position_have_one_fingerprint(bench):
    def fingerprint(*answers):
        bench.stand(*answers)
        return bench.call("fingerprint")

    assert fingerprint("1", "3") == fingerprint("2", "2") != fingerprint("2", "3")


def test_the_shortlist_holds_the_best_plans_that_end_differently(bench):
    keys, plans = {choice.answer: int(choice.key) for choice in bench.stand().choices}, bench.kernel.plans
    bench.call("list plans", 0)
    lengths = bench.read(plans.lengths, MOST_PLANS)
    paths = [bench.read(plans.paths, size, row * bench.kernel.space.depth) for row, size in enumerate(lengths) if size]
    assert sorted(sum(keys[answer] for answer in path) for path in paths) == [5, 6]  # `quick` keeps two


def test_a_shuffle_favours_no_order(bench):
    orders = Counter()
    for seed in range(600):
        bench.offer([1, 2, 3])
        bench.call("shuffle", seed)
        orders[tuple(bench.read(MENU, 3))] += 1
    assert all(73 <= orders[order] <= 127 for order in permutations([1, 2, 3]))  # three standard deviations


@pytest.mark.parametrize(("wanted", "kept"), [(1, [3]), (2, [3, 0, 4]), (4, [3, 0, 4, 1]), (9, [0, 1, 2, 3, 4])])
def test_sifting_keeps_equals_together(bench, wanted, kept):
    candidates = bench.kernel.candidates
    bench.write(candidates.answers, range(5))
    bench.write(candidates.totals, [7, -2, -(2**40), 2**40, 7])
    bench.write(candidates.left, [5])
    bench.call("keep best", wanted)
    found = bench.read(candidates.answers, *bench.read(candidates.left, 1))
    assert sorted(found) == sorted(kept) and (wanted > 5 or 3 in found[:wanted])


@pytest.mark.parametrize(
    ("gaps", "drops_out", "is_worse"),
    [([5, 6, 4, 5], True, True), ([9, -8, 7, -6], False, False), ([0, 0, 0, 0], True, False)],
)
def test_who_is_behind_in_a_race_and_in_a_hint(bench, gaps, drops_out, is_worse):
    """A race has no use for a second equal plan, but a hint must not call it worse."""
    leader, other = [gap * POINT for gap in gaps], [0] * len(gaps)
    bench.write(bench.kernel.race.samples, leader)
    bench.write(bench.kernel.race.samples, other, MOST_GUESSES)
    assert (bench.call("is behind", 1, 0, len(gaps)), is_behind(other, leader)) == (drops_out, is_worse)
