"""What happens between games of RWX: the banner, the question and the goodbye."""

from __future__ import annotations

from referee.following.runs import Runs
from referee.following.sitting import Setback
from referee.games.rwx.score_table import KnownTable
from referee.games.rwx.texts import AGAIN, BANNER, FAREWELL, GUESS, NAME, ROW, TABLE
from referee.judging.results import RUNS
from referee.listening import End

# A program that starts each game, or each try, by recursion must not overflow its stack.
GAMES_IN_A_RUN, ANSWERS_IN_A_RUN = 48, 300
DEEPER_STACK = 5  # times Python's, at least, in any other language


class Lobby:
    """One run of the program serves for many games. Between them it waits at the question.

    A fault here ends the run, but the game before it still counts.
    """

    def __init__(self, runs: Runs, table: KnownTable) -> None:
        self.runs = runs
        self.table = table
        self.games_in_run = 0
        self.is_at_question = False  # if it is running; otherwise it waits for a first guess
        self.has_quit = False  # whether the last run ended properly, and so could save

    @property
    def is_asking(self) -> bool:
        return bool(self.runs.running) and self.is_at_question

    def begin_game(self) -> None:
        """Bring the program to a first guess, from wherever it is."""
        if self.is_asking and self.has_run_long():
            self.quit("n")
        if self.is_asking:
            self.play_again("y")
        if not self.runs.running:
            self.start_run()

    def has_run_long(self) -> bool:
        answers = self.runs.dialogue.conversation.answers
        depth = 1 if self.runs.program.is_python else DEEPER_STACK
        return self.games_in_run >= depth * GAMES_IN_A_RUN or answers >= depth * ANSWERS_IN_A_RUN

    def start_run(self) -> None:
        self.table.begin_run(may_have_saved=self.has_quit)
        self.games_in_run, self.has_quit = 0, False
        self.runs.start()
        self.follow_opening(RUNS, "A game starts by asking for a guess.")

    def play_again(self, yes: str) -> None:
        try:
            self.runs.dialogue.answer(yes)
            self.follow_opening("play-again", f'"{yes}" starts another game.')
            self.runs.dialogue.confirm_assumptions()
        except Setback as setback:
            self.give_up_on_the_question(setback)

    def follow_opening(self, rule: str, why: str) -> None:
        dialogue = self.runs.dialogue
        if dialogue.conversation.end is End.WAITS and dialogue.prompt not in (AGAIN, NAME):
            dialogue.take_block(BANNER)
        dialogue.finish(GUESS, rule, why)
        self.games_in_run += 1
        self.is_at_question = False

    def quit(self, no: str) -> None:
        if not self.is_asking:
            self.runs.stop()
            return
        try:
            self.follow_goodbye(no)
        except Setback as setback:
            self.give_up_on_the_question(setback)
        else:
            self.runs.stop()
            self.has_quit = True

    def follow_goodbye(self, no: str) -> None:
        dialogue, why = self.runs.dialogue, f'"{no}" says goodbye and ends the program.'
        dialogue.answer(no)
        if dialogue.conversation.end is End.WAITS:
            raise dialogue.broken("play-again", f"{why} This one waits for another answer.")
        if mishap := dialogue.conversation.mishap():
            raise dialogue.broken(RUNS, f"{why} This one {mishap}.")
        dialogue.take_remark(FAREWELL)
        dialogue.finish_game("play-again", why)

    def expect_question(self, why_no_table: str) -> None:
        dialogue = self.runs.dialogue
        if dialogue.unread.set_aside(TABLE):
            dialogue.unread.set_aside(ROW)
            dialogue.broken("table", why_no_table)
        try:
            if dialogue.prompt is NAME:
                raise dialogue.broken("table", why_no_table)
            dialogue.finish(AGAIN, "play-again", "Each game ends with the question.")
            self.is_at_question = True
        except Setback as setback:
            self.end_run(setback)

    def give_up_on_the_question(self, setback: Setback) -> None:
        """Its answer was not seen to work, whichever rule is to blame."""
        self.runs.sitting.findings.doubt("play-again", str(setback))
        self.end_run(setback)

    def end_run(self, setback: Setback) -> None:
        has_exited = self.runs.dialogue.conversation.end is End.EXITED
        self.runs.abandon(setback)
        self.has_quit = has_exited and setback.cause != RUNS
