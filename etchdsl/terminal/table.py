"""Run a session in the terminal: draw the position, read a line, and pass the keyboard round."""

from contextlib import suppress

from rich.text import Text

from etchdsl.diagnostics import Faults, UsageFault
from etchdsl.game.parts import Choice
from etchdsl.game.phrases import Phrase
from etchdsl.session import saves
from etchdsl.session.narration import verdict
from etchdsl.session.session import HandOver, Session
from etchdsl.terminal import commands
from etchdsl.terminal.board import Board
from etchdsl.terminal.commands import Leave
from etchdsl.terminal.fitting import fitted
from etchdsl.terminal.lettering import ACCENT, ALARM, MARK, QUIET, Lines, flow, text
from etchdsl.terminal.menu import menu_lines
from etchdsl.terminal.narration import Narration
from etchdsl.terminal.pictures import Painter
from etchdsl.terminal.screen import Screen

_PATIENCE = 100  # wrong answers in a row from a pipe


class Table:
    def __init__(self, session: Session, screen: Screen) -> None:
        self.session, self.screen = session, screen
        self._redraw = False  # though nothing has changed
        self._default: Choice | None = None  # what Enter answers

    def run(self) -> int:
        """Gives the exit status."""
        file = self.session.file
        if file.displaced:
            command = saves.resume_command(file.displaced)
            self.screen.say_command(f"The game that was in {file.path} is kept:", command)
        try:
            with suppress(Leave, EOFError), self.screen.secrecy(self.session.history.discreet):
                self._converse()
        finally:
            with suppress(OSError, UsageFault):
                self._farewell()
        return 1 if self.session.history.fault else 0

    def _converse(self) -> None:
        session, screen, wrong = self.session, self.screen, 0
        while True:
            if self._redraw or not session.caught_up:
                session.play_bots()
                self.draw()
            try:
                completions = commands.completions(session) if screen.interactive else []
                self._obey(screen.ask(session.viewer, completions, self._tip()))
                wrong = 0
            except UsageFault as fault:
                screen.say(str(fault)[:1].upper() + str(fault)[1:], ALARM)
                wrong += 1
                if wrong == _PATIENCE and not screen.interactive:
                    raise UsageFault(f"{_PATIENCE} answers in a row did not fit") from None
            except Faults as faults:
                screen.faults(faults.diagnostics)
                screen.say("\nThe game stays as it was.")

    def _tip(self) -> str:
        history, menu = self.session.history, self.session.menu
        if history.fault:
            return "reload, undo, why, look or quit"
        if self.session.bot_is_stuck:
            return "Enter lets the bot answer afresh."
        if not menu:
            return "Enter leaves. You can still undo, look, keep or ask why."
        if menu.bot_answer and self._default:
            return "Enter gives the bot's answer. Another takes over the seat."
        if self._default:
            return f"Enter for {menu.key(self._default)}"
        return "" if menu.bot_answer or history.tally(history.steps) else "a number, or help"

    def _obey(self, words: str) -> None:
        session, menu, default = self.session, self.session.menu, self._default
        interactive, fault = self.screen.interactive, session.history.fault
        if interactive:  # once the menu has scrolled away, Enter brings it back
            self._default = None
        command, rest = commands.parse(words, menu)
        if command == "look" and not rest:
            self._redraw = True
        elif command:
            commands.run(command, rest, session, self.screen)
        elif session.bot_is_stuck:
            session.let_bot_answer()
        elif menu is None:
            if interactive and (words or fault):
                raise UsageFault("There is nothing to answer. Type help for what you can do.")
            raise Leave
        elif not words and not default:
            self._redraw = interactive
        elif fault and not interactive:
            raise Leave
        else:
            session.answer(default if default and not words else menu.find(words))

    def _farewell(self) -> None:
        session, screen, state = self.session, self.screen, self.session.state
        if session.has_secrets and screen.interactive and state.result:
            screen.write([text(state.events[-1].text(0)), *self._result(0)])
        if session.unsaved:
            screen.say("The game is not saved.", ALARM)
        if command := session.close():
            screen.say_command("The game is saved. To go on:", command)

    # Drawing

    def draw(self) -> None:
        session, screen = self.session, self.screen
        if hand_over := session.hand_over():
            self._hand_over(hand_over)
        news, self._redraw = Narration(session.catch_up(), screen.width, screen.height), False
        menu, view = session.menu, session.state.view(session.viewer)
        self._default = menu.bot_answer if menu else None
        if menu and screen.interactive:
            self._default = menu.bot_answer or menu.way_out()
        notices, foot = screen.wrapped(session.take_notices(), QUIET), self._foot()
        asked = menu.shown if menu else None
        board = Board(Painter(session.game), view, session.history.seats, asked, screen.width)
        # The end of the narration stands by the menu. What does not fit there goes above the board.
        room = screen.height - 1 - len(notices) - len(foot)
        *parts, tail = fitted([*board.parts(), news.part], room)
        lines = [line for part in parts for line in part]
        spare = room - len(lines) - len(tail)
        margin = [Text()] if spare >= (2 if screen.private else 1) else []
        earlier = news.earlier(tail)
        if screen.private and earlier:  # this screen cannot be scrolled back
            screen.write(earlier)
            screen.wait("Enter shows the table.")
            earlier = []
        screen.write([*(earlier or margin), *lines, *margin, *notices, *tail, *foot])
        if fault := session.history.fault:
            screen.faults(fault.diagnostics)
            if path := session.save_fault():
                screen.say_command("To replay it:", saves.resume_command(path))
            screen.say("The game stands just before that choice. Mend the rules and reload, or undo.")

    def _foot(self) -> Lines:
        session, seat = self.session, self.session.viewer
        if session.menu:
            lead = f"Player {seat}: " if len(session.history.watched) > 1 else ""
            return menu_lines(session.menu, self.screen.width, lead, self._default)
        return self._result(seat) if session.state.result else []

    def _result(self, seat: int) -> Lines:
        words, won, scores = verdict(self.session.history, seat)
        tally = [f"{who}: {score}" for who, score in scores.items()]
        if len(set(scores.values())) == 1:
            tally = [f"Score: {max(scores.values())}"]
        elif scores:
            tally[0] = f"Scores  {tally[0]}"
        pieces = [text(words, MARK if won else ACCENT), *map(text, tally)]
        return flow(pieces, self.screen.width, "   ")

    def _hand_over(self, change: HandOver) -> None:
        screen = self.screen
        if change.learnt:
            heading = text(f"Only for Player {change.leaving}:", ACCENT)
            screen.write([Text(), heading, *screen.wrapped(change.learnt)])
            self._wait("Enter hides this.")
        screen.wipe()
        for seat, news in change.unasked:
            self._pass_to(seat, news)
            self._wait("You have no choice to make this time. Enter hides this.")
            screen.wipe()
        if change.coming:
            self._pass_to(change.coming, change.news)

    def _pass_to(self, seat: int, news: list[Phrase]) -> None:
        latest = self.screen.wrapped(news[-(self.screen.height // 2) :])
        self.screen.write([*latest, Text(), text(f"Pass the keyboard to Player {seat}.", ACCENT)])
        self._wait("Press Enter when no one else is looking.")
        self.screen.wipe()

    def _wait(self, words: str) -> None:
        if self.screen.wait(words).lower() in ("quit", "exit", "q"):
            raise Leave
