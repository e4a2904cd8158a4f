"""Run a session in the terminal: draw the position, read a line, and pass the keyboard round."""

from contextlib import suppress

from rich.text import Text

from etchdsl.cards.wording import sentence_case
from etchdsl.diagnostics import Faults, UsageFault
from etchdsl.game.parts import Choice
from etchdsl.game.phrases import Phrase
from etchdsl.session import previews, saves
from etchdsl.session.narration import verdict
from etchdsl.session.rota import START, Mark
from etchdsl.session.session import HandOver, Session
from etchdsl.session.short_names import code_of
from etchdsl.terminal import commands
from etchdsl.terminal.board import Board
from etchdsl.terminal.commands import Leave
from etchdsl.terminal.fitting import Part, fitted, is_whole, part_of, unabridged
from etchdsl.terminal.lettering import ACCENT, ALARM, MARK, QUIET, Lines, flow, text
from etchdsl.terminal.menu import menu_part
from etchdsl.terminal.narration import Narration
from etchdsl.terminal.screen import Screen

_PATIENCE = 100  # wrong answers in a row from a pipe


class Table:
    def __init__(self, session: Session, screen: Screen) -> None:
        self.session, self.screen = session, screen
        self._redraw = False  # though nothing has changed
        self._default: Choice | None = None  # what Enter answers
        self._more: Lines = []  # or else the table in full, if some of it did not fit
        self._news: tuple[Mark, list[Phrase]] = START, []  # when it was told, and what is on the screen
        self._complaint: Lines = []

    def run(self) -> int:
        """Gives the exit status."""
        file = self.session.file
        if file.displaced:
            command = saves.resume_command(file.displaced)
            self.screen.remark(f"The game that was in {file.path} is kept:", command)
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
                self._complain(sentence_case(str(fault)))
                wrong += 1
                if wrong == _PATIENCE and not screen.interactive:
                    raise UsageFault(f"{_PATIENCE} answers in a row did not fit") from None
            except Faults as faults:
                screen.faults(faults.diagnostics)
                screen.say("\nThe game stays as it was.")

    def _complain(self, words: str) -> None:
        """Beside the menu if that is drawn again, as it is after a line that was played in part."""
        self._complaint = self.screen.wrapped(words.split("\n"), ALARM)
        if self.session.caught_up and not self._redraw:
            self.screen.write(self._complaint)
            self._complaint = []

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
        tips = ["Enter shows more"] if self._more else []
        if menu.wider or self.session.is_in_a_play:
            tips.append("the left arrow steps back")
        elif not menu.bot_answer and history.last_answer(menu.question.seat) == START:
            spans = (span for choice in menu.choices for span in choice.label.spans)
            code = next(filter(None, (code_of(self.session.game, span) for span in spans)), "")
            tips.append(f"numbers or names{f' such as {code}' if code else ''}, or help")
        return "; ".join(tips)

    def _obey(self, words: str) -> None:
        session, menu, default = self.session, self.session.menu, self._default
        interactive, fault = self.screen.interactive, session.history.fault
        more, self._more = self._more, []
        if interactive:  # once the menu has scrolled away, Enter brings it back
            self._default = None
        self._redraw = interactive
        command, rest = commands.parse(words, menu)
        if command == "look" and not rest:
            self._show_again(more)
        elif command == "back":
            session.step_back()
            self._redraw = True
        elif command:
            self._redraw = False
            if interactive:
                self.screen.say(f"> {words}")
            commands.run(command, rest, session, self.screen)
        elif session.bot_is_stuck:
            session.let_bot_answer()
        elif menu is None:
            if interactive and (words or fault):
                raise UsageFault("There is nothing to answer. Type help for what you can do.")
            raise Leave
        elif not words and not default:
            if interactive:
                self._show_again(more)
        elif fault and not interactive:
            raise Leave
        elif default and not words:
            session.answer(default)
        else:
            session.take_line(words)
            self._redraw = True

    def _show_again(self, in_full: Lines) -> None:
        """One page of it, so that an answer can be typed at any page."""
        self._redraw, page = not in_full, max(4, self.screen.height - 1)
        if in_full:
            self.screen.new_page()
            self.screen.write(in_full[:page])
            self._more = in_full[page:]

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
        is_same_play = not hand_over and (session.caught_up or session.is_in_a_play)
        fresh, self._redraw = session.catch_up(), False
        news, menu = Narration(self._current_news(fresh, is_same_play), screen.width, screen.height), session.menu
        self._default = menu.bot_answer if menu else None
        if menu and screen.interactive and len(menu.whole.shown.choices) == 1:
            self._default = menu.shown.choices[0]
        notices = [*screen.remarks, *screen.wrapped(session.take_notices(), QUIET)]
        *board, foot = self._parts()
        parts = [*board, part_of((0, notices)), news.part, foot, part_of((0, self._complaint))]
        screen.remarks, self._complaint = [], []
        # The end of the narration stands by the menu.
        forms = fitted(parts, screen.height - 1)
        upper, lower = ([line for form in some for line in form.lines] for some in (forms[:-4], forms[-4:]))
        spare = screen.height - 1 - len(upper) - len(lower)
        margin, earlier = [Text()] if spare > 0 else [], news.earlier(forms[-3].lines)
        screen.new_page()
        if screen.private and earlier and fresh:  # the next player may not look back at it
            screen.write(earlier)
            screen.wait("Enter shows the table.")
            screen.new_page()
        self._more = []
        if not screen.interactive:
            screen.write(earlier or margin)
        elif earlier or not all(map(is_whole, forms)):
            self._more = [*unabridged(board), *screen.wrapped(news.told), *unabridged([foot])]
        screen.write([*upper, *margin, *lower])
        if fault := session.history.fault:
            screen.faults(fault.diagnostics)
            if path := session.save_fault():
                screen.say_command("To replay it:", saves.resume_command(path))
            screen.say("The game stands just before that choice. Mend the rules and reload, or undo.")

    def _current_news(self, fresh: list[Phrase], is_same_play: bool) -> list[Phrase]:
        """On a screen that is drawn in place, news stays through a play until there is more."""
        now = self.session.history.mark
        if fresh or not (is_same_play and self.screen.interactive) or self._news[0] > now:
            self._news = now, fresh
        return self._news[1]

    def _parts(self) -> list[Part]:
        """Those of the board, and last the menu or the result."""
        session, menu, seat = self.session, self.session.menu, self.session.viewer
        board = Board(session, self.screen.width)
        if not menu:
            return [*board.parts(), part_of((0, self._result(seat) if session.state.result else []))]
        lead, compared = f"Player {seat}: " if len(session.history.watched) > 1 else "", previews.compared(menu)
        return [*board.parts(compared.unfinished), menu_part(menu, compared, board, lead, self._default)]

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
        else:
            screen.wipe()
        for number, (seat, news) in enumerate(change.passes, 1):
            if seat:
                latest = screen.wrapped(news[-(screen.height // 2) :])
                screen.write([*latest, Text(), text(f"Pass the keyboard to Player {seat}.", ACCENT)])
                self._wait("Press Enter when no one else is looking.")
            if number < len(change.passes):
                self._wait("You have no choice to make this time. Enter hides this.")

    def _wait(self, words: str) -> None:
        """The screen is wiped afterwards."""
        if self.screen.wait(words).lower() in ("quit", "exit", "q"):
            raise Leave
        self.screen.wipe()
