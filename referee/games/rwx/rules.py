"""The given rules of RWX, and the games that put each to the test."""

from __future__ import annotations

from functools import partial
from itertools import groupby
from string import digits

from referee.following.follower import GameFollower
from referee.following.pass_state import RuleNotTested, RunCutShort
from referee.following.rulebook import Rulebook
from referee.following.runner import never_varies
from referee.games.rwx.guesser import LAST_TRY, WRONG_HINTS, score_for
from referee.games.rwx.player import FEW_GAMES, MANY_GAMES, SOON, TOO_LATE, RWXPlayer
from referee.games.rwx.texts import AGAIN, RWX_TEXTS
from referee.terminal.printable import quoted

NOT_YES_OR_NO = ["t", "6", "yes", "no", "yn", ""]
ENOUGH_GAMES, ENOUGH_TARGETS = 40, 10
ENOUGH_FOR_EVERY_DIGIT = 80
GAMES_FOR_LUCK = 12_000  # with no first-try win in them, less than once in ten million

# The description exists in two copies that differ in just their spacing.
RWX = Rulebook("RWX", "RWXGame.py", RWX_TEXTS, RWXPlayer, free_spacing=True)


@RWX.rule("hints", "Every hint agrees with the target that is finally shown.")
def hints(player: RWXPlayer) -> None:
    attempts = player.attempts(FEW_GAMES, "draw every kind of hint")
    while attempts.made < 3 or not player.habits.says.keys() >= WRONG_HINTS:
        can_lose = player.runner.runs_cut_short < 2
        attempts.make(partial(player.play, TOO_LATE if can_lose else player.habits.last_try - 1))
    player.findings.held("hints")


@RWX.rule("guess-limit", "The 23rd wrong guess loses, and a guess made before counts.")
def guess_limit(player: RWXPlayer) -> None:
    for _ in range(FEW_GAMES):
        if player.findings.has_failed("guess-limit"):
            return
        if not player.play(TOO_LATE, "123", repeats=True).win:
            player.findings.held("guess-limit")
            return


@RWX.rule("score", "A win on try n scores 10000 x 0.9^(n-1), and never less than 1000.")
def score(player: RWXPlayer) -> None:
    def wins_early() -> bool:
        game = player.play(7)
        return bool(game.win) and game.tries <= 8

    player.win_on(player.latest_win)
    if player.habits.last_try >= LAST_TRY:
        player.play(LAST_TRY)  # the rules leave open whether this wins
    player.win_on(min(14, player.latest_win))
    player.attempts(FEW_GAMES, "win early").first_success(wins_early)
    player.findings.held("score")


@RWX.rule("refusals", "A guess that is not three different digits is refused, and costs no try.")
def refusals(player: RWXPlayer) -> None:
    player.play(TOO_LATE, with_blunders=True)
    player.win_on(player.latest_win, with_blunders=True)
    player.findings.held("refusals")


@RWX.rule(
    "names", "A name is three letters, is shown in capitals, and is not in the table already."
)
def names(player: RWXPlayer) -> None:
    table, name_entry = player.table, player.name_entry

    def is_done() -> bool:
        return name_entry.has_tried_bad_names or player.findings.has_failed("table")

    player.climb_until(is_done, with_bad_names=True)
    if not name_entry.has_tried_bad_names:  # a wrong table may have stopped it asking for names
        player.runner.restore_files()
        table.forget()
        player.climb_until(lambda: name_entry.has_tried_bad_names, with_bad_names=True)


@RWX.rule("table", "Just the five best scores get a name and a place, best first.")
def table(player: RWXPlayer) -> None:
    known, lowest = player.table, score_for(player.latest_win)

    def has_failed() -> bool:
        return player.findings.has_failed("table")

    # A tie may enter, so fifth place must first rise above the lowest score we can make.
    player.climb_until(
        lambda: has_failed() or (known.has_pushed_out and known.would_keep_out(lowest))
    )
    attempts = player.attempts(FEW_GAMES, "win without earning a place")
    while not (known.has_kept_out or has_failed()):
        attempts.make(partial(player.play, player.latest_win))
    player.findings.held("table")


@RWX.rule("table-survives", "The table is still there in the next run.")
def table_survives(player: RWXPlayer) -> None:
    if player.findings.has_failed("table"):
        raise RunCutShort("table")
    player.climb_until(lambda: player.table.rows)
    player.between_games.quit("n")
    if not player.between_games.has_quit:
        raise player.runner.out_of_reach("It did not end properly, so it may not have saved.")
    player.climb_until(lambda: player.findings.by_rule["table-survives"])


@RWX.rule("play-again", "Only y, Y, n and N answer the question. Anything else just asks again.")
def play_again(player: RWXPlayer) -> None:
    for yes, no in ("y", "n"), ("Y", "N"):
        player.reach_the_question()
        for answer in NOT_YES_OR_NO:
            expect_only_the_question(player.runner.follower, answer)
        player.between_games.play_again(yes)
        player.reach_the_question()
        player.between_games.quit(no)
    player.findings.held("play-again")


def expect_only_the_question(follower: GameFollower, answer: str) -> None:
    follower.answer(answer)
    if follower.console.passed_over_the_answer():
        return
    why = f'"{answer}" must get the same question again, with no message.'
    if follower.prompt is AGAIN or follower.pending.own_prompt:
        if messages := follower.pending.remarks():
            raise follower.broken("play-again", f"{why} It printed {quoted(messages[0].raw)}.")
    elif not follower.console.crash_or_hang():
        raise follower.broken("play-again", f"{why} It did not ask again.")
    follower.finish(AGAIN, "play-again", why)


@RWX.rule(
    "targets", "Each target is three different digits, drawn anew for every game and every run."
)
def targets(player: RWXPlayer) -> None:
    why = fault_between_runs(player) or fault_between_games(player)
    if why:
        shown = player.runner.follower.shown() if player.runner.running else ""
        player.findings.fault("targets", why, shown)
    else:
        player.findings.held("targets")


def fault_between_games(player: RWXPlayer) -> str | None:
    seen: list[str] = []
    while len(seen) < MANY_GAMES:
        seen.append(player.play_any_way().target)
        if never_varies(seen, player.runner.state):
            return f"Game after game had the target {seen[0]}. It must draw a new one for each."
        if len(set(seen)) < ENOUGH_TARGETS and len(list(groupby(seen))) >= FEW_GAMES:
            count = len(set(seen))
            return f"{len(seen)} games had only {count} targets. It must draw from them all."
        unseen = sorted(set(digits) - set("".join(seen)))
        if unseen and different_changes(seen) >= ENOUGH_FOR_EVERY_DIGIT:
            return f"{len(seen)} targets had no {' or '.join(unseen)}. It must use all ten digits."
        if len(set(seen)) >= ENOUGH_TARGETS and len(seen) >= ENOUGH_GAMES and not unseen:
            return None
    raise RuleNotTested(f"{MANY_GAMES} games were not enough to see enough different targets.")


def different_changes(seen: list[str]) -> int:
    """How many different steps there are from one target to the next.

    A run that repeats another, from the same seed, adds none.
    """
    return len({(old, new) for old, new in zip(seen, seen[1:]) if old != new})


def fault_between_runs(player: RWXPlayer) -> str | None:
    openings: list[list[str]] = []
    while len(openings) < 2 or openings[0] == openings[-1]:
        player.between_games.quit("n")
        openings.append([player.play_any_way().target for _ in range(3)])
        if never_varies(openings, player.runner.state):
            return f"Every run has the targets {', '.join(openings[0])}. It must use no fixed seed."
    return None


@RWX.rule("first-try", "A win on the first try scores 10000, and goes above every lower score.")
def first_try(player: RWXPlayer) -> None:
    # A fair target is hit as often by one guess as another. One that repeats is hit at once.
    last_target = {"opening a run": "", "later": ""}

    def try_luck() -> bool:
        player.begin_game()
        place = "opening a run" if player.between_games.games_in_run == 1 else "later"
        game = player.play(SOON, last_target[place])
        last_target[place] = last_target["later"] = game.target
        return game.is_won_on(1)

    attempts = player.attempts(GAMES_FOR_LUCK, "win on the first try")
    while not player.findings.by_rule["first-try"]:
        is_won = attempts.make(try_luck)
        if is_won and not player.table.has_been_seen:
            raise player.runner.out_of_reach("Even a score of 10000 was not asked for a name.")
