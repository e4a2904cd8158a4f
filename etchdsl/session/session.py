"""A game at the table: everything that a front end can do to it, and what a seat is told of it."""

from pathlib import Path
from typing import NamedTuple

from etchdsl import bots, limits
from etchdsl.diagnostics import UsageFault, printable
from etchdsl.game import Game, PlayFault, State
from etchdsl.game.parts import Choice
from etchdsl.game.phrases import Phrase
from etchdsl.session import narration, reload
from etchdsl.session.goals import Goal
from etchdsl.session.hints import Hint, ranked
from etchdsl.session.history import HUMAN, Comment, History, Undo
from etchdsl.session.keep import Kept, add_example
from etchdsl.session.menu import Menu
from etchdsl.session.narration import Pass
from etchdsl.session.reading import could_mean, read
from etchdsl.session.relevance import relevance
from etchdsl.session.rota import START, Mark
from etchdsl.session.saves import SaveFile


class HandOver(NamedTuple):
    """The screen passes from one person to another."""

    leaving: int
    learnt: list[Phrase]  # only for the seat that leaves
    passes: list[Pass]  # the last is to the seat that is asked


class Session:
    """A front end goes round: `play_bots`, `hand_over`, `catch_up`, draw, and then act.

    Each action saves the game. One that cannot be done raises UsageFault or Faults.
    `shared_screen` says that the people take turns at one screen, which can be covered.
    """

    def __init__(self, history: History, file: SaveFile, shared_screen: bool = False) -> None:
        self.history, self.file = history, file
        history.discreet = shared_screen and self.has_secrets
        self.learnt: bytes | None = None  # a .bots file that was named in place of the game's own
        self._told_of_stumping = False
        self.notices: list[str] = []  # remarks on the session itself, until they are taken
        self.caught_up = False  # whether nothing has changed since `catch_up`
        self.unsaved = False  # whether the last save failed
        self._menu: Menu | None = None
        self._last_viewer = 0
        self._heard = START if history.discreet else max(history.stops(), default=START)
        self._heard_by: dict[int, Mark] = {}
        self._handed_back: set[int] = set()  # the seats whose `undo` passed the screen on, until they answer
        self._due_again: int | None = None  # the visit that `undo` has just gone back to
        self._found: State | None = None  # where `auto` last found what it waited for
        self._saved_fault: tuple[PlayFault | None, Path | None] = None, None

    # What there is to see

    @property
    def game(self) -> Game:
        return self.history.game

    @property
    def state(self) -> State:
        return self.history.now

    @property
    def has_secrets(self) -> bool:
        """Whether one of the people can know something that another does not."""
        return len(self.history.people) > 1 and relevance(self.game).secrets

    @property
    def viewer(self) -> int:
        """The seat whose view belongs on the screen, or 0 for an onlooker's."""
        question, watched = self.state.question, self.history.watched
        if question and question.seat in watched:
            return question.seat
        return watched[0] if len(watched) == 1 else 0

    @property
    def menu(self) -> Menu | None:
        """The viewer's question, if the viewer is asked."""
        state, history = self.state, self.history
        if not self._menu and state.question and state.question.seat == self.viewer:
            bot = history.seats[self.viewer - 1]
            self._menu = Menu(state, None if history.people else self._bot_answer(bot))
        return self._menu

    def hand_over(self) -> HandOver | None:
        """Whether the screen must be covered before the viewer catches up."""
        history, leaving, coming = self.history, self._last_viewer, self.viewer
        if not history.discreet:
            return None
        rota, heard = history.rota, self._heard
        if self._due_again is not None:
            first, *others = rota.visits[self._due_again :]
            return HandOver(leaving, [], [Pass(first.seat, []), *(narration.cover(history, each) for each in others)])
        visits = rota.visits_since(heard)
        if leaving == coming and not visits:
            return None
        # How far the news goes must not tell whether the next person is asked.
        ends = [*(each.until for each in visits[:1]), *rota.joins]
        until = next((mark for mark in ends if mark >= heard), history.mark)
        learnt = narration.private_news(history, leaving, heard, until) if leaving else []
        return HandOver(leaving, learnt, [narration.cover(history, each) for each in visits] or [Pass(coming, [])])

    def catch_up(self) -> list[Phrase]:
        """What has happened since the viewer last looked."""
        history, seat, since = self.history, self.viewer, self._heard
        own_since, missed = self._heard_by.get(seat, history.last_answer(seat)), []
        if history.discreet:
            since = own_since if seat else min(history.rota.last_open_stops(), default=since)
        elif self.has_secrets and seat:  # the open news has been told, under another seat's view
            missed = narration.missed(history, seat, own_since, since)
        self._heard = self._heard_by[seat] = history.mark
        self._last_viewer, self.caught_up, self._due_again = seat, True, None
        before_fault = history.fault.events if history.fault else []
        last_words = [words for event in before_fault if (words := event.text(seat))]
        return missed + narration.news(history, seat, since) + last_words

    def story(self) -> list[Phrase]:
        """All that the viewer has been told, from the start."""
        return narration.story(self.history, self.viewer)

    def take_notices(self) -> list[str]:
        notices, self.notices = self.notices, []
        return notices

    def asked(self) -> Menu:
        if self.menu is None:
            raise UsageFault("You are not being asked anything.")
        return self.menu

    def hints(self) -> list[Hint]:
        return ranked(self.asked(), self._bot_seed, self.history.setup.helper)

    # Playing

    def answer(self, choice: Choice) -> None:
        """Among bots, any answer but the bot's own takes over the seat."""
        history, menu = self.history, self.asked()
        seat = menu.question.seat
        self._handed_back.discard(seat)
        if history.halted:
            history.pass_halt()
        elif menu.bot_answer and menu.entry(choice) == menu.entry(menu.bot_answer):
            history.play(menu.bot_answer, history.seats[seat - 1], asked=True)
        else:
            if menu.bot_answer:
                self.notices.append(f"You take over seat {seat}. Undo hands it back.")
            history.play(choice, HUMAN, asked=True)
        self._changed()

    def take_line(self, line: str) -> None:
        """Give the answers of a typed line in turn, or narrow the menu."""
        seat, seen = self.viewer, self.asked()
        while line:
            menu, before = self.asked(), self.history.mark
            choices, line = read(menu, line, seen)
            if choices[1:]:
                self._menu = menu.narrowed(choices)
                continue
            self.answer(choices[0])
            if line and not self._may_go_on(seat, before, line):
                if not self.history.discreet:  # the next person must not read it
                    self.notices.append(f'Play went on before "{line}", so that was left out.')
                return

    def _may_go_on(self, seat: int, since: Mark, line: str) -> bool:
        """Only to a question that the player could foresee, and not with words meant for one that was passed over."""
        self.play_bots()
        history, menu = self.history, self.menu
        if not menu or self.viewer != seat or history.fault or narration.others_acted(history, seat, since):
            return False
        if history.has_learnt([seat], since):
            return False
        passed = (each.forced for each in history.moments(since) if each.forced and each.forced.seat == seat)
        return not any(could_mean(menu, line, each.label) for each in passed)

    @property
    def is_in_a_play(self) -> bool:
        """Whether the viewer gave the last answer, and nothing has happened since that it could not foresee."""
        history, seat = self.history, self.viewer
        last = history.last_answer(seat)
        if not self.menu or last != max(history.stops(), default=None) or last == START:
            return False
        return not history.has_learnt([seat], last) and not narration.others_acted(history, seat, last)

    def step_back(self) -> None:
        if self.menu and self.menu.wider:
            self._menu = self.menu.wider
        elif self.is_in_a_play:
            self.history.undo(1)
            self._changed()
        else:
            raise UsageFault("No play is under way. Type undo to take back your last answer.")

    def undo(self, times: int = 1) -> None:
        history, before = self.history, list(self.history.steps)
        way = history.rota.way_to_hand_back() if history.discreet and times == 1 else None
        if way and not (self.viewer in self._handed_back and history.stops()):
            self._hand_back(way)
            return
        peeked = history.undo(times)
        history.undos.append(Undo(len(before), len(history.steps), history.phase))
        notice = f"Took back {history.how_many(before[len(history.steps) :])}."
        if peeked and not history.discreet:  # or it would tell that the choice was not forced
            notice += " That goes past a reveal, which the save notes."
        self.notices.append(notice)
        self._changed()

    def _hand_back(self, way: Mark) -> None:
        """To whoever had the screen before, asked or not. Nothing that the viewer is told afterwards may show which."""
        history, seat, steps = self.history, self.viewer, len(self.history.steps)
        *earlier, last, _ = history.rota.visits
        self._handed_back = (self._handed_back - {last.seat}) | {seat}
        self._heard_by.pop(seat, None)
        if way != history.mark:
            history.back_to(way)
            history.undos.append(Undo(steps, len(history.steps), history.phase))
        self._changed()
        self._due_again = len(earlier)

    def redo(self, times: int = 1) -> None:
        self.history.redo(times)
        self._changed()

    def comment(self, words: str) -> None:
        """Keep a remark for the designer in the save."""
        if not words.strip():
            raise UsageFault("Type comment and then your words, as in: comment I have no good play here")
        history = self.history
        history.comments.append(Comment(len(history.steps), printable(words.strip()), history.phase))
        self.save()

    # Bots

    @property
    def _bot_seed(self) -> int:
        return bots.seed_for(self.history.setup.seed, self.history.setup.number)

    def _bot_answer(self, bot: str) -> Choice:
        choice, stumped = bots.decide(self.history.state, bot, self._bot_seed)
        if stumped and not self._told_of_stumping:  # once, and of no seat, as it says something of what a bot has seen
            self._told_of_stumping = True
            self.notices.append("A bot has lost track of the secrets here. Whenever it does, it answers at random.")
        return choice

    def play_bots(self, goal: Goal | None = None) -> None:
        """Until a person is asked. With a goal, a bot answers for the people until it is reached."""
        history, before = self.history, self.history.mark
        seats, people, watched = history.seats, history.people, history.watched
        try:
            while (question := self.state.question) and not history.fault and not history.unfit:
                if question.seat in watched and (goal is None or goal.reached):
                    break
                if len(history.steps) >= limits.CHOICES:
                    reason = f"the game has not ended after {limits.CHOICES:,} choices"
                    self.notices.append(f"The bots stop here: {reason}.")
                    break
                bot = history.setup.helper if question.seat in people else seats[question.seat - 1]
                asked = not people or (goal is not None and history.mark == before)
                if history.halted:
                    history.pass_halt(asked)
                else:
                    history.play(self._bot_answer(bot), bot, asked)
                if goal:
                    goal.watch(self.state)
        finally:
            if history.mark > before:
                self._changed()

    @property
    def bot_is_stuck(self) -> bool:
        """Whether play waits at a bot's earlier answer, which does not fit the edited rules."""
        history = self.history
        waiting = history.unfit and history.state.question and not history.fault
        return bool(waiting) and self.menu is None

    def let_bot_answer(self) -> None:
        self.history.unfit, self.caught_up = 0, False

    def goal(self, words: str) -> Goal:
        if self.state.question is None:
            raise UsageFault("The game is over.")
        return Goal(self.state, words, self.viewer)

    def auto(self, goal: Goal) -> None:
        """A KeyboardInterrupt stops it, and keeps what was played."""
        history, before = self.history, len(self.history.steps)
        history.fault, history.unfit, self.caught_up = None, 0, False
        try:
            self.play_bots(goal)
        except KeyboardInterrupt:
            self.notices.append("Stopped.")
        self._found = history.state if goal.awaited and goal.reached else None
        notice = f"Played on for {history.how_many(history.steps[before:])}"
        if goal.awaited and not goal.reached and not self.state.question:
            notice += f", and {goal.awaited} never came up. Undo goes back"
        if not history.discreet or not self.state.question:  # who reads it would show who was asked first
            self.notices.append(f"{notice}.")

    # The game's files

    def keep(self, name: str) -> Kept:
        just_found = self._found is self.history.state
        return add_example(self.history, self.file.game_files(), name, just_found)

    def reload(self) -> Path | None:
        """If choices are lost, gives the place where the game as it was is kept."""
        old, kept = self.history, None
        new = reload.replayed(old, self.file.game_files(), self.learnt)
        edits = reload.edits(old.game, new.game)
        if len(new.steps) < len(old.steps):
            kept = self.file.set_aside(old.game.title)
        effects = reload.effects(old, new, 0 if old.discreet else self.viewer)
        self.history = new
        self.notices += edits or ["Nothing in the rules or the cards has changed."]
        if new.unfit and not new.fault:
            self.notices.append(reload.misfit(new, self.viewer))
        elif edits and new.steps:
            choices = "choices" if new.discreet else new.how_many(new.steps)
            self.notices.append(f"Played the same {choices} again.")
        self.notices += effects
        self._changed()
        return kept

    # Saving

    def _changed(self) -> None:
        now = self.history.mark
        self._heard = min(self._heard, now)
        self._heard_by = {seat: min(mark, now) for seat, mark in self._heard_by.items()}
        self._menu, self.caught_up, self._due_again = None, False, None
        self.save()

    def save(self) -> None:
        file, path = self.file, self.file.path
        try:
            file.save(self.history)
        except OSError as fault:
            if not self.unsaved:
                self.notices.append(f"The game could not be saved in {file.path}: {fault.strerror}.")
            self.unsaved = True
            return
        self.unsaved = False
        if file.path != path:
            self.notices.append(f"Something else wrote to the save, so this game moves to {file.path}")

    def save_fault(self) -> Path | None:
        """A save that runs into the present fault, if one can be written."""
        fault = self.history.fault
        if fault is not self._saved_fault[0]:
            try:
                self._saved_fault = fault, self.file.save_fault(self.history)
            except OSError:
                return None
        return self._saved_fault[1]

    def close(self) -> str | None:
        """Gives the command that goes on with the game, if it is saved and not over."""
        if self.unsaved or not self.file.used or not self.state.question:
            return None
        return self.file.resume_command()
