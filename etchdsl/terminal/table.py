"""Run the table: let the bots answer, draw the position, and pass the keyboard round."""

from contextlib import suppress

from rich.text import Text

from etchdsl import limits
from etchdsl.diagnostics import Faults, UsageFault
from etchdsl.game.parts import Choice
from etchdsl.session import saves, telling
from etchdsl.session.autoplay import Goal, bot_choice
from etchdsl.session.relevance import relevance
from etchdsl.session.saves import Slot
from etchdsl.session.sitting import HUMAN, START, Mark, Sitting
from etchdsl.terminal import orders
from etchdsl.terminal.board import Board, fitted
from etchdsl.terminal.cards import Painter
from etchdsl.terminal.lettering import ACCENT, ALARM, MARK, QUIET, Lines, flow, text, wrap
from etchdsl.terminal.menu import Menu
from etchdsl.terminal.narration import Narration
from etchdsl.terminal.orders import Leave
from etchdsl.terminal.screen import Screen

_PATIENCE = 100  # wrong answers in a row from a pipe


class Table:
    def __init__(self, sitting: Sitting, slot: Slot, screen: Screen) -> None:
        self.slot, self.screen = slot, screen
        self.viewer = 0  # the seat whose secrets are on the screen
        self.menu: Menu | None = None
        self.stale = True  # the position is not the one last drawn
        self.found: object = None  # the position at which `auto` last found what it waited for
        self._notices: list[str] = []
        self._pick: Choice | None = None  # what the bot would answer, where only bots play
        self._default: Choice | None = None  # what Enter answers
        self._told_fault: tuple[object, str] = None, ""
        self._unsaved = False
        self.seat(sitting)
        sitting.discreet = screen.interactive and self._has_secrets()
        self._heard = max(sitting.stops(), default=START)
        self._heard_by: dict[int, Mark] = {}

    def seat(self, sitting: Sitting) -> None:
        self.sitting, self.painter = sitting, Painter(sitting.game, relevance(sitting.game))
        sitting.discreet = self.screen.private

    def notice(self, words: str) -> None:
        """To be said with the next picture of the table."""
        self._notices.append(words)

    def moved(self) -> None:
        """The position has changed other than by playing on."""
        now = self.sitting.mark
        self._heard, self._heard_by = min(self._heard, now), {s: min(n, now) for s, n in self._heard_by.items()}
        self.stale = True
        self.save()

    def run(self) -> int:
        """Gives the exit status."""
        try:
            with suppress(Leave, EOFError), self.screen.secrecy(self._has_secrets()):
                self._converse()
        finally:
            self._farewell()
        return int(self.sitting.fault is not None)

    def _has_secrets(self) -> bool:
        return len(self.sitting.people) > 1 and self.painter.relevance.secrets

    def _converse(self) -> None:
        wrong = 0
        while True:
            if self.stale:
                self.play_bots()
                self.draw()
            try:
                self._obey(self.screen.ask(self.viewer, orders.completions(self), self._tip()))
                wrong = 0
            except UsageFault as fault:
                self.screen.say(str(fault)[:1].upper() + str(fault)[1:], ALARM)
                if (wrong := wrong + 1) == _PATIENCE and not self.screen.interactive:
                    raise UsageFault(f"{_PATIENCE} answers in a row did not fit") from None
            except Faults as faults:
                self.screen.faults(faults.diagnostics)
                self.screen.say("\nThe game stays as it was.")

    def _tip(self) -> str:
        if self.sitting.fault:
            return "reload, undo, why, look or quit"
        if not self.menu and self.sitting.state.question:
            return "Enter lets the bot answer afresh."
        if not self.menu:
            return "Enter leaves. You can still undo, look, keep or ask why."
        if self._pick:
            return "Enter gives the bot's answer. Another takes over the seat." if self._default else ""
        if self._default:
            return f"Enter for {self.menu.key(self._default)}"
        return "a number, or help" if not self.sitting.tally(self.sitting.steps) else ""

    def _obey(self, words: str) -> None:
        sitting, menu, default = self.sitting, self.menu, self._default
        if self.screen.interactive:  # once the menu has scrolled away, Enter brings it back
            self._default = None
        if orders.carry_out(self, words):
            return
        if menu is None and sitting.unfit and sitting.state.question and not sitting.fault:
            sitting.unfit, self.stale = 0, True  # the bot whose old answer no longer fits gives a new one
            return
        if menu is None:
            if not self.screen.interactive or not (words or sitting.fault):
                raise Leave
            raise UsageFault("There is nothing to answer. Type help for what you can do.")
        if not words and not default:
            self.stale = self.screen.interactive
            return
        if sitting.fault and not self.screen.interactive:
            raise Leave
        choice, seat = menu.find(words) if words else default, menu.question.seat
        assert choice
        if sitting.halted:
            sitting.go_on()
            self.stale = True
            self.save()
            return
        agreed = self._pick is not None and menu.key(choice) == menu.key(self._pick)
        if self._pick and agreed:
            choice = self._pick
        elif self._pick:
            self.notice(f"You take over seat {seat}. Undo hands it back.")
        sitting.play(choice, sitting.seats[seat - 1] if agreed else HUMAN, asked=True)
        self.stale = True
        self.save()

    # Bots

    def play_bots(self, goal: Goal | None = None, to_the_end: bool = False) -> None:
        """Until a person is asked. With a goal, a bot answers for the people too until it is reached."""
        sitting, before = self.sitting, self.sitting.mark
        seats, people = sitting.seats, sitting.people
        if goal:
            sitting.fault, sitting.unfit = None, 0
        try:
            while (question := sitting.now.question) and not sitting.fault and not sitting.unfit:
                waits = question.seat in people or not people
                if waits and not to_the_end and (goal is None or goal.reached):
                    break
                if len(sitting.steps) >= limits.CHOICES:
                    self.notice(f"The bots stop here: the game has not ended after {limits.CHOICES:,} choices.")
                    break
                bot = sitting.setup.helper if question.seat in people else seats[question.seat - 1]
                asked = not people or (goal is not None and sitting.mark == before)
                if sitting.halted:
                    sitting.go_on(asked)
                else:
                    sitting.play(bot_choice(sitting, bot), bot, asked)
                if goal:
                    goal.watch(sitting.now)
        finally:
            if sitting.mark > before:
                self.stale = True
                self.save()

    # Saving

    def save(self) -> None:
        try:
            if not self.slot.save(self.sitting):
                self.notice(f"Something else wrote to the save, so this game moves to {self.slot.path}")
            self._unsaved = False
        except OSError as fault:
            if not self._unsaved:
                self.notice(f"The game could not be saved in {self.slot.path}: {fault.strerror}.")
            self._unsaved = True

    def _farewell(self) -> None:
        state = self.sitting.now
        with suppress(OSError, UsageFault):
            if self._has_secrets() and self.screen.interactive and state.result:
                self.screen.write([text(state.events[-1].text(0)), *self._result(0)])
            if self._unsaved:
                self.screen.say("The game is not saved.", ALARM)
            elif self.slot.used and state.question:
                latest = self.slot.path.parent == saves.folder() and saves.latest() == self.slot.path
                command = saves.resume_command(None if latest else self.slot.path)
                self.screen.say_command("The game is saved. To go on:", command)
            elif self.slot.used:
                saves.prune(self.slot.path)

    # Drawing

    def next_viewer(self) -> int:
        question, people = self.sitting.now.question, self.sitting.people
        if question and (question.seat in people or not people):
            return question.seat
        return people[0] if len(people) == 1 else 1 if self.sitting.state.players == 1 else 0

    def _hand_over(self, seat: int) -> None:
        if self.viewer and (learnt := telling.private_news(self.sitting, self.viewer, self._heard)):
            self.screen.write([Text(), text(f"Only for Player {self.viewer}:", ACCENT), *self._wrapped(learnt)])
            self._wait("Enter hides this.")
        self.screen.wipe()
        if seat:
            public = telling.news(self.sitting, 0, self._heard)[-(self.screen.height // 2) :]
            self.screen.write([*self._wrapped(public), Text(), text(f"Pass the keyboard to Player {seat}.", ACCENT)])
            self._wait("Press Enter when no one else is looking.")
            self.screen.wipe()

    def _wait(self, words: str) -> None:
        if self.screen.wait(words).lower() in ("quit", "exit", "q"):
            raise Leave

    def _wrapped(self, paragraphs: list[str], style: str = "") -> Lines:
        return [line for words in paragraphs for line in wrap(text(words, style), self.screen.width)]

    def draw(self) -> None:
        sitting, screen, seat = self.sitting, self.screen, self.next_viewer()
        state, width, since = sitting.now, screen.width, self._heard
        if screen.private:
            if seat != self.viewer:
                self._hand_over(seat)
            since = self._heard_by.setdefault(seat, START if self._heard_by else since)
        self.viewer, self.stale = seat, False
        self._heard = self._heard_by[seat] = sitting.mark
        asked = state.question if state.question and state.question.seat == seat else None
        self.menu = Menu(state) if asked else None
        watching = asked and not sitting.people
        self._pick = bot_choice(sitting, sitting.seats[seat - 1]) if watching else None
        self._default = self._pick or (self.menu.way_out() if self.menu and screen.interactive else None)
        lead = f"Player {seat}: " if state.players > 1 and len(sitting.people) != 1 else ""
        foot = self.menu.lines(width, lead, self._default) if self.menu else self._result(seat) if state.result else []
        told = telling.news(sitting, seat, since)
        told += [words for event in (sitting.fault.events if sitting.fault else []) if (words := event.text(seat))]
        news = Narration(told, width, screen.height)
        notices, self._notices = self._wrapped(self._notices, QUIET), []
        board = Board(self.painter, state.view(seat), sitting.seats, self.menu.shown if self.menu else None, width)
        # The end of the narration stands by the menu. What does not fit there goes above the board.
        *parts, tail = fitted([*board.parts(), news.part], screen.height - 1 - len(notices) - len(foot))
        lines, foot = [line for part in parts for line in part], notices + tail + foot
        margin = [Text()] * (len(lines) + len(foot) + 2 + screen.private <= screen.height)
        earlier = news.earlier(tail)
        if screen.private and earlier:  # this screen cannot be scrolled back
            screen.write(earlier)
            screen.wait("Enter shows the table.")
            earlier = []
        screen.write([*margin * (not earlier), *earlier, *lines, *margin, *foot])
        if sitting.fault:
            self._tell_fault()

    def _result(self, seat: int) -> Lines:
        result, people = self.sitting.state.result, self.sitting.people
        assert result
        if self.sitting.setup.example is not None and not result.winners and not self._ended():
            return [text(result.reason, ACCENT)]
        players, you = len(result.scores), seat if len(people) == 1 or len(result.scores) == 1 else 0
        names = ["you" if winner == you else f"Player {winner}" for winner in result.winners]
        if result.drawn:
            verdict = "It is a draw."
        elif len(names) in (0, players):
            verdict = f"You{' all' * (players > 1)} {'win!' if names else 'lose.'}"
        elif len(names) == 1:
            verdict = "You win!" if names == ["you"] else f"{names[0]} wins."
        else:
            verdict = f"{', '.join(names[:-1])} and {names[-1]} share the win."
        pieces = [text(verdict[:1].upper() + verdict[1:], MARK if you in result.winners else ACCENT)]
        if "score" in self.sitting.game.rules.values:
            scores = [f"Player {number}: {score}" for number, score in enumerate(result.scores, 1)]
            scores[0] = f"Scores  {scores[0]}"
            pieces += map(text, scores if len(set(result.scores)) > 1 else [f"Score: {result.scores[0]}"])
        return flow(pieces, self.screen.width, "   ")

    def _ended(self) -> bool:
        return any(event.name == "game_over" for event in self.sitting.state.events)

    def _tell_fault(self) -> None:
        sitting = self.sitting
        assert sitting.fault
        self.screen.faults(sitting.fault.diagnostics)
        with suppress(OSError):
            if self._told_fault[0] is not sitting.fault:
                path = saves.fresh_path(sitting.game.title, "faults")
                saves.write_whole(path, saves.written(sitting, self.slot.origin, with_fault=True))
                self._told_fault = sitting.fault, saves.resume_command(path)
            self.screen.say_command("To replay it:", self._told_fault[1])
        self.screen.say("The game stands just before that choice. Mend the rules and reload, or undo.")
