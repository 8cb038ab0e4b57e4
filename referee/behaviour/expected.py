"""What an exercise's transcripts show together: its prompts, menus, messages and banners."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from referee.behaviour.code_text import WORD
from referee.behaviour.lines import Answers, LineParser, ParsedLine, Turn, lines_of, on_screen
from referee.behaviour.menus import dividers_among, menu_among
from referee.behaviour.messages import Message
from referee.judging.printed_text import letters_of

MOST_COMPARED = 200  # messages with any one line; with more, other words are always in doubt
LONGEST_PROMPT = 200
START, END = "<start>", "<end>"  # in place of a prompt
ASKING = re.compile(r"(?i)[:?>]$|^\W*(please )?(enter|type|input|choose|pick|give)\b")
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

    @cached_property
    def messages(self) -> set[str]:
        return {line.message for line in self.lines}

    @property
    def is_opening(self) -> bool:
        """Whether the message comes before the first answer, and so can hold no result."""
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
        self.set_menus_apart()
        self.set_dividers_apart()
        for index, dialogue in enumerate(recorded):
            self.learn(index, dialogue)
        self.words = {word for each in self.messages.values() for word in each.example.words}
        self.is_too_large = len(self.messages) > MOST_COMPARED
        self.compared = [] if self.is_too_large else list(self.messages.values())
        self.known_rivals: dict[str, list[Message]] = {}
        self.banners = self.find_banners()
        # What may follow each prompt: the symbols of its pictures, and "0" for bare values.
        self.drawn_after: dict[str, set[str]] = defaultdict(set)
        for name, message in self.messages.items():
            if not message.example.words and name not in self.banners:
                for after, _ in message.places:
                    self.drawn_after[after].update(name or "0", " ")

    def parse(self, printed: str, answers: Answers) -> list[ParsedLine]:
        """The lines that are not blank. A prompt is parted from a message on its line."""
        raws = [raw for raw in lines_of(printed) if on_screen(raw)]
        for head, tail in halves(raws[-1]) if raws else ():
            if letters_of(tail) in self.prompt_endings:
                raws[-1:] = head, tail
                break
        return [self.parser.parse(raw, answers) for raw in raws]

    def turns_of(self, dialogue: Sequence[Turn]) -> list[ExpectedTurn]:
        answers, after, first_prompt, steps = Answers(), START, None, []
        for turn in dialogue:
            lines, prompt = self.parse(turn.printed, answers), None
            if lines and turn.typed is not None:
                last = lines[-1]
                is_opening = after == START and bool(last.words) and not last.values
                if looks_like_a_prompt(last) or is_opening or last.message == first_prompt:
                    prompt = lines.pop()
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
        for steps in ending_at.values():
            is_in_a_loop = {step.is_opening for step in steps} == {True, False}
            size = menu_among([step.lines for step in steps], is_in_a_loop, steps[0].is_opening)
            for step in steps if size else []:
                step.lines, step.menu = step.lines[:-size], step.lines[-size:]

    def set_dividers_apart(self) -> None:
        steps = [step for steps in self.dialogues for step in steps]
        for step, places in zip(steps, dividers_among([step.lines for step in steps])):
            step.menu[:0] = [step.lines[place] for place in sorted(places)]
            step.lines = [line for place, line in enumerate(step.lines) if place not in places]

    def learn(self, index: int, dialogue: Sequence[Turn]) -> None:
        """Take in the messages and prompts of one transcript."""
        answers = Answers()
        for number, (turn, step) in enumerate(zip(dialogue, self.dialogues[index])):
            self.turns_at[step.after, step.before].add((index, number))
            for line in [*step.lines, step.prompt] if step.prompt else step.lines:
                known = self.prompts if line is step.prompt else self.messages
                message = known.setdefault(line.message, Message(line, self.code))
                message.add(line, (index, number), answers)
                message.places.add((step.after, step.before))
            answers.add(turn.typed)

    def due_in(self, step: ExpectedTurn) -> list[ParsedLine]:
        """The lines that a reply may not leave out."""
        return [line for line in step.lines if line.message not in self.banners]

    def is_a_message(self, line: ParsedLine) -> bool:
        """Whether a printed line is in the exercise's words, and is no banner."""
        return line.meaning is not None and line.meaning not in self.banners

    def lookalikes(self, line: ParsedLine) -> list[Message]:
        """The other messages that come with as many values."""
        others = (each for each in self.compared if each.example.message != line.message)
        return [each for each in others if each.example.words and len(line.values) in each.shapes]

    def rivals(self, line: ParsedLine) -> list[Message]:
        """The lookalikes that the exercise could have printed in its place."""
        if line.message not in self.known_rivals:
            own = self.messages[line.message]
            found = [other for other in self.lookalikes(line) if self.could_replace(other, own)]
            self.known_rivals[line.message] = found
        return self.known_rivals[line.message]

    def could_replace(self, other: Message, own: Message) -> bool:
        if other.turns.keys() >= own.turns.keys() and not other.is_a_row:
            return False  # it has a place of its own, whether or not this one is printed
        places = own.places & other.places
        for turn, count in other.turns.items():
            is_at_its_place = any(turn in self.turns_at[place] for place in places)
            is_one_of_a_series = count > 1 and turn in own.turns
            if is_at_its_place and (turn not in own.turns or is_one_of_a_series):
                return True
        return False

    def find_banners(self) -> set[str]:
        """Rule `banners`: messages that are no result, in the same place in every transcript."""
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
        return {name for name in common if not self.rivals(self.messages[name].example)}

    def positions(self, step: ExpectedTurn) -> Iterator[tuple[str, int, int]]:
        """For each line that could be a banner: its message, how often that comes, and its place.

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


def looks_like_a_prompt(line: ParsedLine) -> bool:
    return not line.raw.endswith("\n") or bool(ASKING.search(line.seen[-LONGEST_PROMPT:]))


def halves(raw: str) -> Iterator[tuple[str, str]]:
    for joint in JOINT.finditer(raw, max(len(raw) - LONGEST_PROMPT, 0)):
        if re.search(r"\w", on_screen(raw[: joint.start()][-LONGEST_PROMPT:])):
            yield raw[: joint.start()], raw[joint.start() :]


def prompt_endings(recorded: Sequence[Sequence[Turn]], parser: LineParser) -> set[str]:
    """Each prompt, and each ending that follows different words: "Too low. Again: "."""
    heads: dict[str, set[str]] = defaultdict(set)
    wholes = set()
    for dialogue in recorded:
        answers = Answers(turn.typed or "" for turn in dialogue)
        for prompt in {turn.printed.rpartition("\n")[2] for turn in dialogue[:-1]}:
            wholes.add(letters_of(prompt))
            for head, tail in halves(prompt):
                heads[letters_of(tail)].add(parser.parse(head, answers).message)
    return (wholes | {tail for tail in heads if len(heads[tail]) > 1}) - {""}
