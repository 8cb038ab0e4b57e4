"""The printed lines that are overlooked: prompts, menus, dividers, remarks and pauses."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from referee.behaviour.expected import looks_like_a_prompt
from referee.behaviour.lines import NOTHING, ParsedLine, Role, words_in
from referee.behaviour.menus import END, asks, is_a_lone_row, menu_among, options_in
from referee.behaviour.printed import PrintedOutput, PrintedReply


class Roles:
    """Learns from all of a program's replies which of its lines never vary."""

    def __init__(self, program: PrintedOutput) -> None:
        self.program = program
        by_number: dict[int, list[PrintedReply]] = defaultdict(list)
        by_prompt: dict[str, list[PrintedReply]] = defaultdict(list)  # the recorded one
        self.opening: set[str] = set()  # the lines before the first prompt that may be a menu
        for rule, replies in program.replies.items():
            self.opening.update(self.own_menu_in(replies[0]))
            for number, reply in enumerate(replies):
                if reply.is_waiting and reply.step.before != END:
                    by_number[number].append(reply)
                    by_prompt[reply.step.before].append(reply)
                elif reply.step.before == END and program.endings[rule].is_whole:
                    by_number[-1].append(reply)
        shortest = min(map(len, program.exercise.dialogues))
        in_every_case = [by_number[number] for number in range(-1, shortest - 1)]
        self.steady = {n for g in (*in_every_case, *by_prompt.values()) for n in steady_lines(g)}
        self.remarks = remarks_in(by_number[0])
        self.menus = {prompt: menu_of(replies) for prompt, replies in by_prompt.items()}
        self.last_lines = {
            prompt: {reply.lines[-1].message if reply.lines else "" for reply in replies}
            for prompt, replies in by_prompt.items()
        }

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
        lines = [
            line._replace(role=self.of(place, reply, menu), is_steady=id(line) in self.steady)
            for place, line in enumerate(reply.lines)
        ]
        return reply._replace(lines=lines)

    def of(self, place: int, reply: PrintedReply, menu: set[str]) -> Role:
        step, line, program = reply.step, reply.lines[place], self.program
        is_steady = id(line) in self.steady
        offers = line.options and options_in(step.menu) and line.message not in step.messages
        is_a_choice = offers and (is_steady or step.is_opening)
        if line.seen in menu or line is reply.prompt or is_a_choice:
            return Role.FRAME
        is_fixed = line.message in program.exercise.fixed_lines and not line.values
        if line.meaning is not None and not (is_fixed and line.message not in step.messages):
            return Role.TEXT
        if line is reply.lines[-1] and reply.is_waiting and self.is_a_prompt(line, reply):
            if line.message in program.prompts and not self.holds_a_result(line):
                return Role.FRAME
            return Role.REMARK if is_steady else Role.PROMPT
        around = [e for e in reply.lines[max(place - 1, 0) : place + 2] if e.seen not in menu]
        if is_a_lone_row(line, around):
            return Role.FRAME
        if line.seen in program.pauses:
            return Role.REMARK
        if not NOTHING.isdisjoint(words_in(line.seen)):
            return Role.TEXT
        is_a_remark = step.is_opening and line.seen in self.remarks
        is_in_a_menu = reply.is_waiting and place - len(reply.lines) in self.menus.get(
            step.before, ()
        )
        is_a_question = is_steady and place == len(reply.lines) - 2 and asks(line)
        if is_a_remark or is_in_a_menu or (is_a_question and reply.lines[-1].is_a_bare_prompt):
            return Role.REMARK
        return Role.TEXT

    def is_a_prompt(self, line: ParsedLine, reply: PrintedReply) -> bool:
        """Rule `prompts`: whether a last line asks, or is always there and holds no result."""
        last_lines = self.last_lines.get(reply.step.before, ())
        is_always_there = reply.step.is_opening or len(last_lines) == 1
        return looks_like_a_prompt(line.raw) or (is_always_there and not self.holds_a_result(line))

    def holds_a_result(self, line: ParsedLine) -> bool:
        message = self.program.messages[line.message]
        return bool(message.results(line)) and not message.is_a_count


def remarks_in(openings: Sequence[PrintedReply]) -> set[str]:
    """Rule `remarks`: the lines that come before the first answer in every case, of two or more."""
    if len(openings) < 2:
        return set()
    return set.intersection(*({line.seen for line in reply.lines} for reply in openings))


def menu_of(replies: Sequence[PrintedReply]) -> range:
    """The places of the program's own menu in the replies before one prompt, back from -1."""
    has_prompts = all(reply.lines and looks_like_a_prompt(reply.lines[-1].raw) for reply in replies)
    end = -1 if has_prompts else 0
    above = [reply.lines[: len(reply.lines) + end] for reply in replies]
    menu = menu_among(above, {reply.step.after for reply in replies})
    return range(end - len(menu), end)


def steady_lines(replies: Sequence[PrintedReply]) -> Iterator[int]:
    """The id of each line that two or more replies all have equally far from their ends."""
    if len(replies) < 2:
        return
    for lines in zip(*(reversed(reply.lines) for reply in replies)):
        if len({line.seen for line in lines}) == 1:
            yield from map(id, lines)
