"""Knowing a prompt, and parting it from a message on the same line."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from referee.behaviour.answers import TypedAnswers
from referee.behaviour.lines import ParsedLine, on_screen
from referee.behaviour.parsing import LineParser
from referee.behaviour.runs import NAMES_THE_KEY, Dialogue
from referee.judging.printed_text import letters_of

LONGEST_PROMPT = 200  # characters
ASKING = re.compile(r"(?i)[:?>]$|^\W*(please )?(enter|type|input|choose|pick|give)\b")
END_OF_A_MESSAGE = re.compile(  # where a prompt may begin on the same line
    r"(?<=[.!,] )(?=\w)"  # "Too low. Again:"
    r"|(?<=[.!\d])(?=[^\W\d])"  # "Too low.Again:"
    r"|(?<=\d )(?=[A-Z])"  # "Total 5 Again:"
    r"|(?<=[a-z])(?=[A-Z])"  # "Too lowAgain:"
)


def asks(line: ParsedLine) -> bool:
    """Whether a line is worded as a question or a request, as "Your name:" and "Pick one" are."""
    return bool(ASKING.search(line.seen[-LONGEST_PROMPT:]))


def looks_like_a_prompt(raw: str) -> bool:
    """Whether a reply's last line asks for something, or leaves the cursor on its line."""
    return not raw.endswith("\n") or bool(ASKING.search(on_screen(raw)[-LONGEST_PROMPT:]))


def ways_to_split(raw: str) -> Iterator[tuple[str, str]]:
    """Each way to read a line as a message and then a prompt, from the shortest message up."""
    for cut in END_OF_A_MESSAGE.finditer(raw, max(len(raw) - LONGEST_PROMPT, 0)):
        message, prompt = raw[: cut.start()], raw[cut.start() :]
        if re.search(r"\w", on_screen(message[-LONGEST_PROMPT:])):
            yield message, prompt


def letters_of_prompts(recorded: Iterable[Dialogue], parser: LineParser) -> set[str]:
    """The letters of each recorded prompt.

    "Again: " is one too if it follows several messages, such as "Too low." and "Too high.".
    """
    whole_lines = set()
    messages_before: dict[str, set[str]] = defaultdict(set)
    for dialogue in recorded:
        answers = TypedAnswers(turn.typed for turn in dialogue)
        for last_line in {turn.printed.rpartition("\n")[2] for turn in dialogue[:-1]}:
            whole_lines.add(letters_of(last_line))
            for message, prompt in ways_to_split(last_line):
                messages_before[letters_of(prompt)].add(parser.parse(message, answers).message)
    endings = {prompt for prompt, messages in messages_before.items() if len(messages) > 1}
    return (whole_lines | endings) - {""}


def with_own_prompt_apart(raw: str, due: ParsedLine) -> list[str]:
    """A reply's last line, in two if it is the `due` line and then a prompt in any words."""
    splits = list(ways_to_split(raw))
    if not splits:
        return [raw]
    message, prompt = splits[-1]
    letters = letters_of(due.seen)
    starts_with_it = letters_of(on_screen(message)) == letters != letters_of(on_screen(raw))
    return [message, prompt] if starts_with_it and looks_like_a_prompt(prompt) else [raw]


def with_pause_apart(raw: str) -> list[str]:
    """A line, in two if it is a message and then a pause, as "You win! Press Enter" is."""
    for message, pause in reversed(list(ways_to_split(raw))):
        if NAMES_THE_KEY.search(pause) and not NAMES_THE_KEY.search(message):
            return [message, pause]
    return [raw]
