"""The printed lines that are overlooked: prompts, menus, dividers, remarks and pauses."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from referee.behaviour.expected import END, looks_like_a_prompt
from referee.behaviour.lines import NOTHING, Lines, ParsedLine, Role, words_in
from referee.behaviour.menus import is_a_lone_row, options_in
from referee.behaviour.printed import PrintedOutput, PrintedReply


class Roles:
    """Learns from all of a program's replies which of its lines never vary."""

    def __init__(self, program: PrintedOutput) -> None:
        self.program = program
        by_number: dict[int, list[list[ParsedLine]]] = defaultdict(list)  # with -1 for the last
        by_prompt: dict[str, list[list[ParsedLine]]] = defaultdict(list)  # the recorded one
        self.last_lines: dict[str, set[str]] = defaultdict(set)  # likewise, after the opening
        self.opening: set[str] = set()  # the lines before the first prompt that may be a menu
        for rule, replies in program.replies.items():
            self.opening.update(self.own_menu_in(replies[0]))
            for number, (step, _, is_waiting, lines, _) in enumerate(replies):
                if is_waiting and step.before != END:
                    by_number[number].append(lines)
                    by_prompt[step.before].append(lines)
                    if number:
                        self.last_lines[step.before].add(lines[-1].message if lines else "")
                elif step.before == END and program.endings[rule].is_whole:
                    by_number[-1].append(lines)
        shortest = min(map(len, program.exercise.dialogues))
        in_every_case = [by_number[number] for number in range(-1, shortest - 1)]
        from_the_end = ([lines[::-1] for lines in g] for g in (*in_every_case, *by_prompt.values()))
        self.steady = set(chain(*map(steady_lines, [*in_every_case, *from_the_end])))

    def own_menu_in(self, reply: PrintedReply) -> Iterator[str]:
        due = {line.message for line in self.program.exercise.due_in(reply.step)}
        is_all_said = self.program.has_the_messages(reply)
        for line in reply.lines[:-1] if reply.step.is_opening else ():
            is_fixed = is_all_said and self.program.messages[line.message].is_constant
            if line.message not in due and (line.options or is_fixed):
                yield line.seen

    def given_to(self, reply: PrintedReply) -> PrintedReply:
        """The reply, with the role of each line filled in."""
        step = reply.step
        again = [line for line in reply.lines if line.seen in self.opening and not step.is_opening]
        is_a_menu = len(again) > 1 or options_in(again) > 1  # one line may come again as a message
        menu = {line.seen for line in (*step.menu, *(again if is_a_menu else ()))}
        menu -= {line.seen for line in step.lines}
        lines = [e._replace(role=self.of(at, reply, menu)) for at, e in enumerate(reply.lines)]
        return reply._replace(lines=lines)

    def of(self, place: int, reply: PrintedReply, menu: set[str]) -> Role:
        step, line, program = reply.step, reply.lines[place], self.program
        is_steady = id(line) in self.steady
        offers = line.options and options_in(step.menu) and line.message not in step.messages
        is_a_choice = offers and (is_steady or step.is_opening)
        if line.seen in menu or line is reply.prompt or is_a_choice:
            return Role.FRAME
        is_a_banner = program.exercise.may_be_left_out(line) and line.message not in step.messages
        if line.meaning is not None and not is_a_banner:
            return Role.TEXT
        if line is reply.lines[-1] and reply.is_waiting and self.is_a_prompt(line, reply):
            if line.message in program.prompts and not self.holds_a_result(line):
                return Role.FRAME
            return Role.REMARK if is_steady else Role.PROMPT
        around = [e for e in reply.lines[max(place - 1, 0) : place + 2] if e.seen not in menu]
        if is_a_lone_row(line, around):
            return Role.FRAME
        is_a_remark = is_steady and NOTHING.isdisjoint(words_in(line.seen))
        return Role.REMARK if is_a_remark or line.seen in program.pauses else Role.TEXT

    def is_a_prompt(self, line: ParsedLine, reply: PrintedReply) -> bool:
        """Rule `prompts`: whether a last line asks, or is always there and holds no result."""
        is_always_there = reply.step.is_opening or len(self.last_lines[reply.step.before]) == 1
        return looks_like_a_prompt(line.raw) or (is_always_there and not self.holds_a_result(line))

    def holds_a_result(self, line: ParsedLine) -> bool:
        message = self.program.messages[line.message]
        return bool(message.results(line)) and not message.is_a_count


def steady_lines(replies: Sequence[Lines]) -> Iterator[int]:
    """Rule `remarks`: the id of each line that two or more replies all have in the same place."""
    columns = zip(*replies) if replies[1:] else ()
    return map(id, chain(*(lines for lines in columns if len({line.seen for line in lines}) == 1)))
