"""Rule `dividers`: the single rows of symbols that only part one piece of text from another."""

from collections import defaultdict
from collections.abc import Sequence

from referee.behaviour.lines import Lines, ParsedLine, with_neighbours

SHORTEST_DIVIDER = 3  # symbols; a shorter row may be a sign, such as :)


def may_be_a_divider(line: ParsedLine) -> bool:
    return line.is_picture and len(line.symbols) >= SHORTEST_DIVIDER


def is_a_lone_row(line: ParsedLine, around: Lines) -> bool:
    """Whether a line may be a divider, and is the only row of symbols among these lines."""
    return may_be_a_divider(line) and sum(each.is_picture for each in around) == 1


def is_among_text(lines: Lines, place: int) -> bool:
    """Whether the line at this place is a lone row with some text above or below it."""
    return len(lines) > 1 and is_a_lone_row(lines[place], with_neighbours(lines, place))


def form_of(lines: Lines, place: int) -> str:
    """What a line shares with its like in other replies. For an underline, that is its symbol."""
    line = lines[place]
    is_as_long_as_the_line_above = place > 0 and len(line.seen) == len(lines[place - 1].seen)
    if is_as_long_as_the_line_above and is_among_text(lines, place):
        return line.symbols[0]
    return line.message


class RecordedDividers:
    """Learns from all the recorded replies which of their lone rows the exercise does not vary."""

    def __init__(self, replies: Sequence[Lines]) -> None:
        self.replies_with: dict[str, set[int]] = defaultdict(set)  # by a line's form
        self.rows_drawn_in: dict[frozenset[str], set[str]] = defaultdict(set)  # by their symbols
        for number, lines in enumerate(replies):
            for place, line in enumerate(lines):
                form = form_of(lines, place)
                self.replies_with[form].add(number)
                if line.is_picture and form == line.seen:  # an underline is as long as its heading
                    self.rows_drawn_in[frozenset(line.symbols)].add(form)

    def is_a_divider(self, lines: Lines, place: int) -> bool:
        """Whether a lone row always comes with a text beside it, and no other has its symbols."""
        if not is_among_text(lines, place):
            return False
        if len(self.rows_drawn_in[frozenset(lines[place].symbols)]) > 1:
            return False
        replies_with_the_row = self.replies_with[form_of(lines, place)]
        texts = [line for line in with_neighbours(lines, place) if not line.is_picture]
        return any(self.replies_with[text.message] <= replies_with_the_row for text in texts)
