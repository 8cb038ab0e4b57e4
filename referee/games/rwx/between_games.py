"""What happens between games of RWX: the banner, the question and the goodbye."""

from referee.following.pass_state import RunCutShort
from referee.following.runner import GameRunner
from referee.games.rwx.score_table import KnownTable
from referee.games.rwx.texts import AGAIN, BANNER, FAREWELL, GUESS, NAME, ROW, TABLE
from referee.judging.results import RUNS
from referee.terminal.listening import End

# A program that starts each game, or each try, by recursion must not overflow its stack.
GAMES_IN_A_RUN, ANSWERS_IN_A_RUN = 48, 300
DEEPER_STACK = 5  # times Python's, at least, in any other language


class BetweenGames:
    """One run of the program serves for many games. Between them it waits at the question.

    A fault here ends the run, but the game before it still counts.
    """

    def __init__(self, runner: GameRunner, table: KnownTable) -> None:
        self.runner = runner
        self.table = table
        self.games_in_run = 0
        self.is_at_question = False  # if it is running; otherwise it waits for a first guess
        self.has_quit = False  # whether the last run ended properly, and so could save

    @property
    def is_asking(self) -> bool:
        return bool(self.runner.running) and self.is_at_question

    def begin_game(self) -> None:
        """Bring the program to a first guess, from wherever it is."""
        if self.is_asking and self.has_run_long():
            self.quit("n")
        if self.is_asking:
            self.play_again("y")
        if not self.runner.running:
            self.start_run()

    def has_run_long(self) -> bool:
        answers = self.runner.follower.console.answers
        depth = 1 if self.runner.program.is_python else DEEPER_STACK
        return self.games_in_run >= depth * GAMES_IN_A_RUN or answers >= depth * ANSWERS_IN_A_RUN

    def start_run(self) -> None:
        self.table.begin_run(may_have_saved=self.has_quit)
        self.games_in_run, self.has_quit = 0, False
        self.runner.start()
        self.follow_opening(RUNS, "A game must start by asking for a guess.")

    def play_again(self, yes: str) -> None:
        try:
            self.runner.follower.answer(yes)
            self.follow_opening("play-again", f'"{yes}" must start another game.')
            self.runner.follower.confirm_assumptions()
        except RunCutShort as cut_short:
            self.give_up_on_the_question(cut_short)

    def follow_opening(self, rule: str, why: str) -> None:
        follower = self.runner.follower
        if follower.console.end is End.WAITS and follower.prompt not in (AGAIN, NAME):
            follower.take_block(BANNER)
        follower.finish(GUESS, rule, why)
        self.games_in_run += 1
        self.is_at_question = False

    def quit(self, no: str) -> None:
        if not self.is_asking:
            self.runner.stop()
            return
        try:
            self.follow_goodbye(no)
        except RunCutShort as cut_short:
            self.give_up_on_the_question(cut_short)
        else:
            self.runner.stop()
            self.has_quit = True

    def follow_goodbye(self, no: str) -> None:
        follower, why = self.runner.follower, f'"{no}" must say goodbye and end the program.'
        follower.answer(no)
        if follower.console.end is End.WAITS:
            raise follower.broken("play-again", f"{why} It waits for another answer.")
        if crash := follower.console.crash_or_hang():
            raise follower.broken(RUNS, f"{why} It {crash}.")
        follower.take_remark(FAREWELL)
        follower.finish_game("play-again", why)

    def expect_question(self, why_no_table: str) -> None:
        follower = self.runner.follower
        if follower.pending.set_aside(TABLE):
            follower.pending.set_aside(ROW)
            follower.broken("table", f"It showed the table. {why_no_table}")
        try:
            if follower.prompt is NAME:
                raise follower.broken("table", f"It asked for a name. {why_no_table}")
            follower.finish(AGAIN, "play-again", "Each game must end with the question.")
            self.is_at_question = True
        except RunCutShort as cut_short:
            self.end_run(cut_short)

    def give_up_on_the_question(self, cut_short: RunCutShort) -> None:
        """End the run, and leave `play-again` in doubt, since the answer was not seen to work."""
        self.runner.state.findings.doubt("play-again", str(cut_short))
        self.end_run(cut_short)

    def end_run(self, cut_short: RunCutShort) -> None:
        has_exited = self.runner.follower.console.end is End.EXITED
        self.runner.abandon(cut_short)
        self.has_quit = has_exited and cut_short.cause != RUNS
