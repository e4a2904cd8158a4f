"""Follow a play that is made in steps to the ways in which it can end, with no peeking."""

from functools import cached_property
from itertools import count

from etchdsl.game.compiled import CompiledGame
from etchdsl.game.foresight import Foreseen, foresee
from etchdsl.game.views import Viewer
from etchdsl.machine.instructions import mix

_LISTED = 16  # answers that take as long to list as one does to play
_RETRACING = 0.1  # the effort of an answer that has been tried before
_CLOSE_TRIES = 60  # a climb starts afresh after so many changes that gain nothing


class Step:
    """A position within a play. Those after it are worked out when they are wanted."""

    def __init__(self, game: CompiledGame, seat: int, foreseen: Foreseen) -> None:
        self.game, self.seat, self.foreseen = game, seat, foreseen
        self.toll = 1 + len(foreseen.answers) // _LISTED  # the effort of one answer, which lists the menu again
        self._next: dict[int, Step] = {}

    @cached_property
    def merit(self) -> int | None:
        """What `previews aim for` gives here."""
        return Viewer(self.game, self.foreseen.position, self.seat).merit()

    def answers(self, aiming: bool) -> list[int]:
        """A play ends with its phase or, where the rules have an aim, with the phase in which that applies."""
        is_over = self.foreseen.phase_over and (not aiming or self.merit is not None)
        return [] if is_over else self.foreseen.answers

    def after(self, answer: int) -> "Step":
        if answer not in self._next:
            at_fault = Foreseen(self.foreseen.position, False, True, [], [])
            foreseen = foresee(self.game, self.foreseen.paused, answer) or at_fault
            self._next[answer] = Step(self.game, self.seat, foreseen)
        return self._next[answer]

    def ends(self, effort: int, aiming: bool = False) -> list["Step"] | None:
        """None if they take more than so many answers to find."""
        found, steps = [], [self]
        while steps:
            effort -= sum(len(step.answers(aiming)) * step.toll for step in steps)
            if effort < 0:
                return None
            found += [step for step in steps if not step.answers(aiming)]
            steps = [step.after(answer) for step in steps for answer in step.answers(aiming)]
        return found

    def good_ends(self, effort: float) -> list["Step"]:
        """Where they are too many to try: change one answer of a good play at a time, and keep what is no worse."""
        dice, found = (mix(roll, 0) for roll in count()), list[Step]()
        play: list[int] = []
        merit, tries = 0, 0
        while effort > 0:
            changed, step, tried = next(dice) % (len(play) or 1), self, list[int]()
            while effort > 0 and (answers := step.answers(aiming=True)):
                at = len(tried)
                # An answer that was taken for an earlier step gives way to the one that stood there.
                kept = [each for each in play[at : at + 1] + play[changed : changed + 1] if each in answers]
                tried.append(kept[0] if kept and at != changed else answers[next(dice) % len(answers)])
                effort -= _RETRACING if tried[-1] in step._next else step.toll
                step = step.after(tried[-1])
            tries += 1
            if step.merit is not None and not step.answers(aiming=True):
                found.append(step)
                if not play or step.merit >= merit:
                    play, merit, tries = tried, step.merit, tries if play and step.merit == merit else 0
            if tries > _CLOSE_TRIES:
                play = []
        return found
