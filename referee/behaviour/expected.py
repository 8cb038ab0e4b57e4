"""What an exercise's transcripts show together: its prompts, menus, messages and banners."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from referee.behaviour.code_text import WORD
from referee.behaviour.lines import Answers, LineParser, ParsedLine, Role, Turn, lines_of, on_screen
from referee.behaviour.menus import (
    ASKING,
    END,
    LONGEST_PROMPT,
    START,
    asks,
    dividers_among,
    is_a_lone_row,
    menu_among,
    unvarying_end,
)
from referee.behaviour.messages import Message
from referee.judging.printed_text import letters_of
from referee.terminal.printable import MOST_ANSWERS

# Where a message may end, and a prompt begin on the same line.
JOINT = re.compile(
    r"(?<=[.!,] )(?=\w)|(?<=[.!\d])(?=[^\W\d])|(?<=\d )(?=[A-Z])|(?<=[a-z])(?=[A-Z])"
)


@dataclass
class ExpectedTurn:
    """One turn of a transcript."""

    lines: list[ParsedLine]  # but for blank ones, dividers, the menu and the prompt
    prompt: ParsedLine | None
    after: str  # the message of the prompt that was last answered
    before: str  # and of the next
    menu: list[ParsedLine] = field(default_factory=list)  # and the dividers
    typed: tuple[str, ...] = ()  # the answers that lead to it, but for earlier rounds of a loop

    @cached_property
    def messages(self) -> set[str]:
        return {line.message for line in self.lines}

    @property
    def is_opening(self) -> bool:
        """Whether this turn comes before the first answer, and so can hold no result."""
        return self.after == START and self.before != END


class ExpectedOutput:
    def __init__(self, recorded: Sequence[Sequence[Turn]], parser: LineParser, exact: bool) -> None:
        self.parser, self.code = parser, parser.code
        self.exact_numbers = exact
        self.prompt_endings = prompt_endings(recorded, parser)
        self.messages: dict[str, Message] = {}
        self.prompts: dict[str, Message] = {}
        self.turns_at: dict[tuple[str, str], set[tuple[int, int]]] = defaultdict(set)
        self.dialogues = [self.turns_of(dialogue) for dialogue in recorded]
        self.above_menus: set[str] = set()  # the messages that always stand just above a menu
        self.set_menus_apart()
        self.set_dividers_apart()
        for index, dialogue in enumerate(recorded):
            self.learn(index, dialogue)
        self.rows = [message for message in self.messages.values() if message.is_a_row]
        self.fixed_lines = self.find_fixed_lines() | self.above_menus
        # What may follow each prompt: the symbols of its pictures, and "0" for bare values.
        self.drawn_after: dict[str, set[str]] = defaultdict(set)
        for name, message in self.messages.items():
            if not message.example.words and name not in self.fixed_lines:
                for after, _ in message.places:
                    self.drawn_after[after].update(name or "0", " ")

    def split(self, printed: str) -> list[str]:
        """The lines of a reply that are not blank, with a prompt split from a message before it."""
        raws = [raw for raw in lines_of(printed) if on_screen(raw)]
        for head, tail in halves(raws[-1]) if raws else ():
            if letters_of(tail) in self.prompt_endings:
                return [*raws[:-1], head, tail]
        return raws

    def turns_of(self, dialogue: Sequence[Turn]) -> list[ExpectedTurn]:
        answers, after, first_prompt, steps = Answers(), START, None, []
        for turn in dialogue:
            lines = [self.parser.parse(raw, answers) for raw in self.split(turn.printed)]
            prompt = None
            if lines and turn.typed is not None:
                last = lines[-1]
                is_opening = after == START and bool(last.words) and not last.values
                if looks_like_a_prompt(last.raw) or is_opening or last.message == first_prompt:
                    prompt = lines.pop()._replace(role=Role.PROMPT)
                    first_prompt = first_prompt or prompt.message
            before = END if turn.typed is None else prompt.message if prompt else ""
            steps.append(ExpectedTurn(lines, prompt, after, before))
            answers.add(turn.typed)
            after = before
        return steps

    def set_menus_apart(self) -> None:
        ending_at: dict[str, list[ExpectedTurn]] = defaultdict(list)
        for step in (step for steps in self.dialogues for step in steps[:-1]):
            ending_at[step.before].append(step)
        openings = [steps[0] for steps in self.dialogues if steps[0].is_opening]
        for steps in filter(None, [*ending_at.values(), openings]):  # a menu may be shown once
            replies, after = [step.lines for step in steps], {step.after for step in steps}
            size = len(menu_among(replies, after))
            self.above_menus.update(line.message for line in unvarying_end(replies, after)[:-size])
            for step in steps if size else []:
                step.lines, step.menu = step.lines[:-size], step.lines[-size:] + step.menu

    def set_dividers_apart(self) -> None:
        steps = [step for steps in self.dialogues for step in steps]
        for step, places in zip(steps, dividers_among([step.lines for step in steps])):
            step.menu[:0] = [step.lines[place] for place in sorted(places)]
            step.lines = [line for place, line in enumerate(step.lines) if place not in places]

    def learn(self, index: int, dialogue: Sequence[Turn]) -> None:
        """Take in the messages and prompts of one transcript."""
        answers, asked = Answers(), list[tuple[str, str]]()  # each prompt, with its answer
        for number, (turn, step) in enumerate(zip(dialogue, self.dialogues[index])):
            step.typed, prompts = tuple(typed for _, typed in asked), [p for p, _ in asked]
            if step.lines and step.before in prompts:  # a new round begins
                del asked[prompts.index(step.before) :]
            asked = [*asked, (step.before, str(turn.typed))][-MOST_ANSWERS:]
            self.turns_at[step.after, step.before].add((index, number))
            for line in [*step.lines, step.prompt] if step.prompt else step.lines:
                known = self.prompts if line is step.prompt else self.messages
                message = known.setdefault(line.message, Message(line, self.code))
                message.add(line, (index, number), answers)
                message.places.add((step.after, step.before))
            answers.add(turn.typed)

    def due_in(self, step: ExpectedTurn) -> list[ParsedLine]:
        """The lines of a recorded reply, but for its fixed lines."""
        return [line for line in step.lines if line.message not in self.fixed_lines]

    def results_in(self, line: ParsedLine) -> list[str]:
        """The values of a recorded line that are no echo, and no fixed part of its message."""
        message = (self.prompts if line.role is Role.PROMPT else self.messages)[line.message]
        if line.words and message.is_constant and sum(message.turns.values()) > 1:
            return []
        shortest = min(message.shapes)  # further into a list, a value is an echo only by chance
        values = enumerate(line.values_to_compare(self.exact_numbers))
        return [value for place, value in values if place >= shortest or message.is_a_result(place)]

    def may_be_left_out(self, line: ParsedLine, step: ExpectedTurn) -> bool:
        """Rule `banners`: whether a fixed line is a banner, a divider or a part of the prompt."""
        if line.message not in self.fixed_lines or line.values:
            return False
        if step.is_opening or is_a_lone_row(line, step.lines):
            return True
        has_a_bare_prompt = step.prompt is not None and step.prompt.is_a_bare_prompt
        return has_a_bare_prompt and line is step.lines[-1] and asks(line)

    def meaning_of(self, line: ParsedLine, step: ExpectedTurn) -> str | None:
        """The exercise's message that a printed line is, or None if it is in other words."""
        name = line.message
        if not line.words:
            is_drawn = set(name or "0") <= self.drawn_after[step.after]
            return name if is_drawn or name in self.fixed_lines else None
        if not (message := self.messages.get(name)):
            return None
        is_a_heading = not line.values and 0 not in message.shapes
        is_due = name in step.messages and name not in self.fixed_lines
        is_another_kind = len(line.values) not in message.shapes and not is_due
        is_a_title = step.is_opening and all(after != START for after, _ in message.places)
        return None if is_a_heading or is_another_kind or is_a_title else name

    def is_a_prompt(self, line: ParsedLine, due: ParsedLine | None) -> bool:
        """Whether a printed line is one of the exercise's prompts, in the same words."""
        if not line.words:
            return bool(due and (line.message, line.symbols) == (due.message, due.symbols))
        prompt = self.prompts.get(line.message)  # "Amount: 50" is no prompt, though "Amount:" is
        return bool(prompt and (looks_like_a_prompt(line.raw) or len(line.values) in prompt.shapes))

    def is_a_rival(self, other: Message, own: Message) -> bool:
        """Whether some recorded reply has the `other` message where `own` could have been."""
        is_alike = other.example.words and other.shapes.keys() & own.shapes.keys()
        has_its_own_place = other.turns.keys() >= own.turns.keys() and not other.is_a_row
        if other is own or not is_alike or has_its_own_place:
            return False
        places = own.places & other.places
        for turn, count in other.turns.items():
            is_at_its_place = any(turn in self.turns_at[place] for place in places)
            if is_at_its_place and (turn not in own.turns or count > 1):
                return True
        return False

    def has_a_rival(self, own: Message) -> bool:
        self.parser.check_time()
        is_always_there = all(self.turns_at[place] <= own.turns.keys() for place in own.places)
        others = self.rows if is_always_there else self.messages.values()
        return any(self.is_a_rival(other, own) for other in others)

    def find_fixed_lines(self) -> set[str]:
        """Rule `fixed-lines`: the messages with no value that every case has in one place."""
        if len(self.dialogues) < 2:
            return set()
        common: set[str] = set()
        for number in [*range(min(map(len, self.dialogues)) - 1), -1]:
            positions = [set(self.positions(dialogue[number])) for dialogue in self.dialogues]
            common.update(message for message, _, _ in set.intersection(*positions))
        steps = [step for dialogue in self.dialogues for step in dialogue]
        results = {name for step in steps if not step.is_opening for name in step.messages}
        if results <= common:  # with no other result, these lines are the result
            common -= results
        for step in steps:
            for kind, run in groupby(step.lines, key=kind_of_item):
                names = [line.message for line in run]
                is_a_list = len(names) > (1 if isinstance(kind, frozenset) else 2)
                if kind and is_a_list and not common.issuperset(names):
                    common.difference_update(names)  # they only start or end a longer list
        return {name for name in common if not self.has_a_rival(self.messages[name])}

    def positions(self, step: ExpectedTurn) -> Iterator[tuple[str, int, int]]:
        """For each line that could be fixed: its message, how often that comes, and its place.

        A place is counted from each end, so "Welcome" as the first of three lines gives both
        ("welcome", 1, -3) and ("welcome", 1, 0).
        """
        counts = Counter(line.message for line in step.lines)
        is_among_values = False  # as Fizz is
        for index, line in enumerate(step.lines):
            is_among_values |= bool(line.values) and not line.words
            is_part_of_the_text = step.is_opening and self.messages[line.message].is_constant
            if not line.values or (is_part_of_the_text and line.words):
                yield line.message, counts[line.message], index - len(step.lines)
                if not is_among_values:
                    yield line.message, counts[line.message], index


def kind_of_item(line: ParsedLine) -> object:
    """What the rows of one picture, or the words of one list, have in common; else None."""
    if line.is_picture:
        return frozenset(re.sub(r"\w", "0", line.seen)) - {" "}
    item = re.fullmatch(rf"(\W*)({WORD})(\W*)", line.seen)
    return item and (item[1], item[2][0].isupper(), item[3])


def looks_like_a_prompt(raw: str) -> bool:
    return not raw.endswith("\n") or bool(ASKING.search(on_screen(raw)[-LONGEST_PROMPT:]))


def halves(raw: str) -> Iterator[tuple[str, str]]:
    for joint in JOINT.finditer(raw, max(len(raw) - LONGEST_PROMPT, 0)):
        if re.search(r"\w", on_screen(raw[: joint.start()][-LONGEST_PROMPT:])):
            yield raw[: joint.start()], raw[joint.start() :]


def prompt_endings(recorded: Sequence[Sequence[Turn]], parser: LineParser) -> set[str]:
    """The letters of each recorded prompt, such as the "Again" of "Too low. Again: "."""
    heads: dict[str, set[str]] = defaultdict(set)
    wholes = set()
    for dialogue in recorded:
        answers = Answers(turn.typed or "" for turn in dialogue)
        for prompt in {turn.printed.rpartition("\n")[2] for turn in dialogue[:-1]}:
            wholes.add(letters_of(prompt))
            for head, tail in halves(prompt):
                heads[letters_of(tail)].add(parser.parse(head, answers).message)
    return (wholes | {tail for tail in heads if len(heads[tail]) > 1}) - {""}
