"""Which printed lines are overlooked: prompts, menus, dividers, remarks and pauses."""

from referee.behaviour.dividers import is_a_lone_row
from referee.behaviour.habits import Habits
from referee.behaviour.lines import NO_VALUE, ParsedLine, Role, with_neighbours, words_in
from referee.behaviour.menus import choices_in
from referee.behaviour.prompts import asks, looks_like_a_prompt
from referee.behaviour.replies import PrintedReply, ReplyId


def replies_with_roles(case: str, habits: Habits) -> list[PrintedReply]:
    """The program's replies in one case, with the role of each line filled in."""
    numbers = range(len(habits.program.replies[case]))
    return [RoleFinder(ReplyId(case, number), habits).reply_with_roles() for number in numbers]


class RoleFinder:
    """Finds the role of each line in one reply. A line's place is counted back from -1."""

    def __init__(self, reply_id: ReplyId, habits: Habits) -> None:
        self.habits = habits
        self.program = habits.program
        self.reply = habits.program.replies[reply_id.case][reply_id.number]
        self.lines, self.expected = self.reply.lines, self.reply.expected
        self.steady_places = habits.steady_places_in(reply_id)
        self.known_frame = self.lines_of_known_frames()
        self.has_a_recorded_menu = choices_in(self.expected.frame) > 0

    def lines_of_known_frames(self) -> set[str]:
        """The recorded menu and dividers, and the program's first menu if that comes again here."""
        frame = {line.seen for line in self.expected.frame}
        again = [line for line in self.lines if line.seen in self.habits.first_menu]
        is_a_menu = len(again) > 1 or choices_in(again) > 1  # one line may come again as a message
        if is_a_menu and not self.expected.is_opening:
            frame.update(line.seen for line in again)
        return frame - {line.seen for line in self.expected.lines}

    def reply_with_roles(self) -> PrintedReply:
        lines = [
            line._replace(role=self.role_of(line, place), is_steady=place in self.steady_places)
            for place, line in enumerate(self.lines, start=-len(self.lines))
        ]
        return self.reply._replace(lines=lines)

    def role_of(self, line: ParsedLine, place: int) -> Role:
        is_last = place == -1
        if line.seen in self.known_frame or self.is_a_reworded_choice(line, place):
            return Role.FRAME
        if is_last and self.reply.prompt:
            return Role.FRAME
        if self.is_a_recorded_message(line):
            return Role.TEXT
        if is_last and self.is_an_own_prompt(line):
            return self.role_of_an_own_prompt(line)
        if self.is_a_divider(line, place):
            return Role.FRAME
        if line.seen in self.program.further_waits or self.is_an_aside(line, place):
            return Role.ASIDE
        return Role.TEXT

    def is_a_reworded_choice(self, line: ParsedLine, place: int) -> bool:
        """Whether a line that never varies offers a choice, where the transcript has a menu."""
        if not self.has_a_recorded_menu or line.message in self.expected.messages:
            return False
        return line.choices > 0 and (place in self.steady_places or self.expected.is_opening)

    def is_a_recorded_message(self, line: ParsedLine) -> bool:
        """Whether a line is one of the exercise's, other than a fixed line from another reply."""
        is_fixed = line.message in self.program.exercise.fixed_lines and not line.values
        is_from_elsewhere = is_fixed and line.message not in self.expected.messages
        return line.meaning is not None and not is_from_elsewhere

    def is_an_own_prompt(self, line: ParsedLine) -> bool:
        """Rule `prompts`: whether the last line asks, or is always there and holds no result."""
        if not self.reply.is_waiting:
            return False
        is_always_there = self.expected.next_prompt in self.habits.with_one_last_line
        if (is_always_there or self.expected.is_opening) and not self.holds_a_result(line):
            return True
        return looks_like_a_prompt(line.raw)

    def role_of_an_own_prompt(self, line: ParsedLine) -> Role:
        if line.message in self.program.own_prompts and not self.holds_a_result(line):
            return Role.FRAME
        return Role.ASIDE if -1 in self.steady_places else Role.PROMPT

    def holds_a_result(self, line: ParsedLine) -> bool:
        message = self.program.message_of(line)
        return bool(message.results(line)) and not message.is_a_count

    def is_a_divider(self, line: ParsedLine, place: int) -> bool:
        around = with_neighbours(self.lines, len(self.lines) + place)
        return is_a_lone_row(line, [each for each in around if each.seen not in self.known_frame])

    def is_an_aside(self, line: ParsedLine, place: int) -> bool:
        """Whether a line is a remark, a part of the program's own menu, or a prompt's question."""
        if not NO_VALUE.isdisjoint(words_in(line.seen)):
            return False
        if self.expected.is_opening and line.seen in self.habits.remarks:
            return True
        menu_places = self.habits.menu_places.get(self.expected.next_prompt, ())
        if self.reply.is_waiting and place in menu_places:
            return True
        is_above_a_bare_prompt = place == -2 and self.lines[-1].is_a_bare_prompt
        return is_above_a_bare_prompt and place in self.steady_places and asks(line)
