"""Rule `menus`: the lines that always stand just before a prompt, and so are a part of it.

The functions here take all the replies that end at one prompt. `last_prompts` are the prompts whose
answers those replies follow.
"""

from collections.abc import Sequence, Set

from referee.behaviour.dividers import may_be_a_divider
from referee.behaviour.lines import Lines, ParsedLine
from referee.behaviour.prompts import asks
from referee.behaviour.replies import START, ExpectedReply


def menu_among(replies: Sequence[Lines], last_prompts: Set[str]) -> list[ParsedLine]:
    """The menu that ends all these replies, or no lines.

    Lines that come before the first answer and then in every round are a menu, whatever they say.
    Any other menu must offer choices. If it always follows the same prompt, a line above its
    choices may be a result, such as "You win!", and so is no part of it.
    """
    block = unvarying_end(replies, last_prompts)
    if opens_a_loop(last_prompts):
        return block
    if choices_in(block) < 2:
        return []
    if START in last_prompts or len(last_prompts) > 1:
        return block
    top = next(place for place, line in enumerate(block) if line.choices)
    while top > 0 and (asks(block[top - 1]) or may_be_a_divider(block[top - 1])):
        top -= 1
    return block[top:]


def unvarying_end(replies: Sequence[Lines], last_prompts: Set[str]) -> list[ParsedLine]:
    """The last lines that these replies all have, as far up as none could be a result."""
    if len(replies) < 2 and last_prompts != {START}:
        return []
    block: list[ParsedLine] = []
    for line, *in_other_replies in zip(*map(reversed, replies)):
        may_be_a_result = line.values and not line.choices and not opens_a_loop(last_prompts)
        if may_be_a_result or any(other.seen != line.seen for other in in_other_replies):
            break
        block.append(line)
    return block[::-1]


def opens_a_loop(last_prompts: Set[str]) -> bool:
    """Whether the prompt is the first of the dialogue, and also comes again later."""
    return START in last_prompts and len(last_prompts) > 1


def choices_in(lines: Lines) -> int:
    return sum(line.choices for line in lines)


def with_choices_apart(lines: Lines, expected: ExpectedReply) -> list[ParsedLine]:
    """The printed lines, with a message of its own for each choice that has a result's words.

    "2) Level" is not the recorded "Level: 45". But "45: Level" may be, if no other line is.
    """
    results = [line for line in expected.lines if line.values and not line.choices]
    recorded_as_choices = {line.message for line in expected.lines if line.choices}
    due = {line.message for line in results} - recorded_as_choices
    said = {line.message for line in lines if not line.choices}
    still_due = {line.summary for line in results if line.message not in said}

    def is_a_choice(line: ParsedLine) -> bool:
        return line.message in due and line.choices > 0 and line.summary not in still_due

    return [line._replace(message=line.seen) if is_a_choice(line) else line for line in lines]
