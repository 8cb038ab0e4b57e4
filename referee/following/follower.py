"""Following one run of a game, and noting what is to blame when it goes wrong.

The game's rules answer a prompt, take the lines that they expect from the whole reply, and
finish with the next prompt. What is taken is checked for slips; what is left over is extra.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from referee.following.console import GameConsole
from referee.following.meaning import Line, Text
from referee.following.pass_state import RunCutShort
from referee.following.pending_lines import PendingLines
from referee.following.wording import from_first_sight, skeleton
from referee.judging.crashes import FLUSH, stopped
from referee.judging.findings import EXACT_TEXT, Finding, Kind
from referee.judging.results import RUNS
from referee.judging.slips import contrast, unclear
from referee.terminal.listening import End
from referee.terminal.printable import quoted


class Assumption(NamedTuple):
    """The belief that some words of the program's own stand for one of the game's texts."""

    skeleton: str
    text: Text


class GameFollower:
    def __init__(self, console: GameConsole) -> None:
        self.console = console
        self.findings = console.state.findings
        self.wording = console.state.wording
        self.reader = console.state.reader
        self.assumptions: set[Assumption] = set()  # since it last did as it should
        self.out_of_step: str | None = None  # the failed rule that has put us out of step with it
        self.hear(None)

    def answer(self, typed: object) -> None:
        self.hear(str(typed))

    def hear(self, typed: str | None) -> None:
        reply = self.console.reply_to(typed)
        self.pending = PendingLines(reply, self.console.end is End.WAITS, self.wording)
        self.last_taken = -1  # the furthest place

    @property
    def prompt(self) -> Text | None:
        """The game's prompt that the program waits at, if any."""
        return self.pending.prompt

    def confirm_assumptions(self) -> None:
        """Take the program's own prompts as understood, since the answers did what they should."""
        for assumption in self.assumptions:
            self.wording.learn(assumption.skeleton, assumption.text)
        self.findings.proved.update(self.assumptions)
        self.assumptions.clear()

    # --- Taking lines ---

    def take(self, text: Text, rule: str, why: str) -> Line:
        """Take this text from the reply. If it is not there, the rule is broken."""
        if line := self.take_if_said(text):
            return line
        raise self.lacks(text, rule, why)

    def take_if_said(self, text: Text, is_first: bool = False, **hoped: str) -> Line | None:
        """Take the line that is most like the text. What comes before a game's first is free."""
        if not (found := self.pending.candidates(text)):
            return None

        def distance(place: int) -> tuple[bool, int]:
            return not hoped.items() <= set(found[place].values), found[place].typos

        # A welcome may show an example, so of a game's first lines the last is the likeliest.
        place = min(sorted(found, reverse=is_first), key=distance)
        line = found[place]
        if is_first:
            self.pending.set_aside_welcome(place)
            line = line._replace(raw=from_first_sight(line.raw))
        self.accept(place, line)
        return line

    def take_remark(self, text: Text, **hoped: str) -> Line | None:
        """Take a line that adds nothing to the others, so that to leave it out is only a slip."""
        if line := self.take_if_said(text, False, **hoped):
            return line
        self.wording.slips.missing(text, text.written(**hoped))
        if unknown_lines := self.pending.unknown_lines():
            self.findings.doubt(text.rule, unclear(text.written(**hoped), unknown_lines[0].raw))
        return None

    def take_all(self, text: Text) -> list[Line]:
        found = self.pending.candidates(text)
        for place, line in found.items():
            self.accept(place, line)
        return list(found.values())

    def take_block(self, expected: Sequence[str]) -> None:
        """Compare all that comes before the prompt with these lines."""
        self.wording.compare_block(expected, self.pending.set_aside_all_but_the_prompt())

    def accept(self, place: int, line: Line) -> None:
        assert line.text
        del self.pending.lines[place]
        if place < self.last_taken:
            self.wording.slips.misplaced(line.text, line.raw)
        self.last_taken = max(self.last_taken, place)
        self.wording.heard.add(line.text)
        if line.is_near:
            self.wording.known.add(line.text)
        if line.is_untrue:
            lines = contrast(quoted(line.text.written(**dict(line.values))), quoted(line.raw))
            self.findings.fault(line.text.rule, f"That says something else.{lines}", self.shown())
        else:
            self.wording.compare(line)

    # --- Finishing a reply ---

    def finish(self, prompt: Text, rule: str, why: str) -> None:
        """Check that the reply ends at this prompt, and says nothing else that matters."""
        place, own = self.pending.prompt_place, self.pending.own_prompt
        is_over = own and self.pending.says(*self.reader.endings)
        if own and not is_over and self.wording.may_ask(own, prompt):
            self.assumptions.add(Assumption(skeleton(own), prompt))
            asked = own.reworded(prompt)
        elif place in self.pending.lines and self.prompt is prompt:
            asked = self.pending.lines[place]
        else:
            raise self.lacks(prompt, rule, why)
        assert place is not None
        self.accept(place, asked)
        self.judge_the_rest(rule, why)

    def finish_game(self, rule: str, why: str) -> None:
        """Check the last reply of a game. Whatever follows the last line taken is free."""
        if crash := self.console.crash_or_hang():
            self.note(Kind.FAULT, RUNS, f"The program {crash}.")
        lines = self.pending.lines
        self.pending.lines = {place: lines[place] for place in lines if place < self.last_taken}
        self.judge_the_rest(rule, why)

    def suspect(self, text: Text, rule: str) -> None:
        """Put the rule in doubt if any line left over ever turns out to mean this text."""
        for line in self.pending.unknown_lines():
            assumed, why = Assumption(skeleton(line), text), unclear(text.template, line.raw)
            self.findings.add(Finding(Kind.DOUBT, rule, why, "", frozenset([assumed])))

    def judge_the_rest(self, rule: str, why: str) -> None:
        for line in self.pending.lines.values():
            if line.text and line.text.is_prompt:
                raise self.did_not_wait(line.text)
            if line.text and line.text.is_decisive:
                raise self.broken(rule, f"{why} It also printed {quoted(line.raw)}.")
            self.wording.extra(line)
        self.pending.lines = {}

    # --- Blaming ---

    def note(self, kind: Kind, rule: str, why: str = "", shown: str = "", unless: str = "") -> None:
        """Add a finding, which rests on whatever has been assumed about the program's prompts."""
        assumptions = frozenset(self.assumptions)
        if kind is Kind.FAULT:
            shown = shown or self.shown()
        self.findings.add(Finding(kind, rule, why, shown, assumptions, unless))

    def broken(self, rule: str, why: str) -> RunCutShort:
        """Note a broken rule. Raise what this returns if the game cannot go on."""
        if self.out_of_step and rule != RUNS:
            return RunCutShort(self.out_of_step)
        assumptions, own = frozenset(self.assumptions), self.pending.own_prompt
        if own and own.text:  # the blame may rest on what these words sound like
            assumptions |= {Assumption(skeleton(own), own.text)}
        self.findings.add(Finding(Kind.FAULT, rule, why, self.shown(), assumptions))
        return RunCutShort(rule if assumptions <= self.findings.proved else EXACT_TEXT)

    def lacks(self, text: Text, rule: str, why: str, **hoped: str) -> RunCutShort:
        """Note why a text did not come."""
        console, expected = self.console, text.written(**hoped)
        wanted = quoted(expected)
        if hoped.keys() != text.fields.keys():
            wanted = f"a line like {wanted}"
        other = self.pending.other_meaning(self.reader.texts)
        has_played = bool(other and console.answers)  # so that any exit status is its own
        crash = console.crash_or_hang()
        if console.status and not (crash or has_played):
            crash = stopped(console.status)
        if crash:
            return self.broken(RUNS, f"Expected {wanted}, but the program {crash}.")
        if text.is_prompt and self.pending.went_past(text):
            return self.did_not_wait(text)
        if other:
            return self.broken(rule, why + contrast(wanted, quoted(other.raw)))
        if unknown_lines := self.pending.unknown_lines():
            return self.not_understood(unknown_lines[0], text, expected, rule)
        if not console.answers and (console.end is End.EXITED or not console.output):
            rule, why = RUNS, ""
        if console.end is End.EXITED:
            return self.broken(rule, f"{why} Expected {wanted}, but the program ended.")
        instead = f"waits for an answer without showing it. {FLUSH}"
        return self.broken(rule, f"{why} Expected {wanted}, but the program {instead}")

    def not_understood(self, line: Line, text: Text, expected: str, rule: str) -> RunCutShort:
        if self.out_of_step:
            return RunCutShort(self.out_of_step)
        self.wording.slips.differs(text, skeleton(line), expected, line.raw)
        self.findings.doubt(rule, unclear(expected, line.raw), self.shown())
        if not text.is_prompt:
            self.findings.proved.add(Assumption(skeleton(line), text))  # enough for `suspect`
        return RunCutShort(EXACT_TEXT)

    def did_not_wait(self, prompt: Text) -> RunCutShort:
        why = f"It must wait for an answer after {quoted(prompt.template)}, but it went on."
        return self.broken(prompt.rule, why)

    def shown(self) -> str:
        return self.console.shown()
