"""What a program prints every time, as all of its replies show together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence

from referee.behaviour.menus import menu_among
from referee.behaviour.printed import PrintedOutput
from referee.behaviour.prompts import looks_like_a_prompt
from referee.behaviour.replies import END, PrintedReply, ReplyId


class Habits:
    """The lines that never vary within some group of replies.

    A group is the replies that end at one recorded prompt, those with one number in their
    dialogues, or the last ones. A place in a reply is counted back from -1.
    """

    def __init__(self, program: PrintedOutput) -> None:
        self.program = program
        self.fewest_answers = min(map(len, program.exercise.cases.values())) - 1
        self.groups: dict[Hashable, list[PrintedReply]] = defaultdict(list)
        for case, replies in program.replies.items():
            for number, reply in enumerate(replies):
                for group in self.groups_of(ReplyId(case, number)):
                    self.groups[group].append(reply)
        self.steady_places = {name: steady_places(group) for name, group in self.groups.items()}
        self.first_menu = self.lines_of_the_first_menu()

        openings = [replies[0] for replies in program.replies.values() if is_asking(replies[0])]
        self.remarks = remarks_in(openings)
        prompts = {reply.expected.next_prompt for group in self.groups.values() for reply in group}
        before = {prompt: self.groups[prompt] for prompt in prompts - {END}}
        self.menu_places = {prompt: menu_places(before[prompt]) for prompt in before}
        self.with_one_last_line = {prompt for prompt in before if end_alike(before[prompt])}

    def groups_of(self, reply_id: ReplyId) -> list[Hashable]:
        """The names of the groups that a reply is in: a prompt, a number, or END."""
        case, number = reply_id
        reply = self.program.replies[case][number]
        if is_asking(reply):
            is_in_every_case = number < self.fewest_answers
            prompt = reply.expected.next_prompt
            return [prompt, number] if is_in_every_case else [prompt]
        is_the_last = reply.expected.next_prompt == END and self.program.endings[case].is_whole
        return [END] if is_the_last else []

    def steady_places_in(self, reply_id: ReplyId) -> set[int]:
        """The places of the lines that a reply shares with all the others of some group."""
        return {place for group in self.groups_of(reply_id) for place in self.steady_places[group]}

    def lines_of_the_first_menu(self) -> set[str]:
        """The lines before the first prompt that would be a menu, if they came again."""
        lines = set()
        for opening, *_ in self.program.replies.values():
            if not opening.expected.is_opening:
                continue
            due = {line.message for line in self.program.exercise.due_in(opening.expected)}
            has_all_due = self.program.has_all_due(opening)
            for line in opening.lines[:-1]:
                says_nothing_due = has_all_due and self.program.message_of(line).is_constant
                if line.message not in due and (line.choices or says_nothing_due):
                    lines.add(line.seen)
        return lines


def is_asking(reply: PrintedReply) -> bool:
    """Whether the program waits for an answer that the transcript has."""
    return reply.is_waiting and reply.expected.next_prompt != END


def steady_places(replies: Sequence[PrintedReply]) -> set[int]:
    """The places at which two or more replies all have the same line."""
    if len(replies) < 2:
        return set()
    shortest = min(len(reply.lines) for reply in replies)
    places = range(-shortest, 0)
    return {place for place in places if len({reply.lines[place].seen for reply in replies}) == 1}


def remarks_in(openings: Sequence[PrintedReply]) -> set[str]:
    """Rule `remarks`: the lines that come before the first answer in every case, of two or more."""
    if len(openings) < 2:
        return set()
    return set.intersection(*({line.seen for line in reply.lines} for reply in openings))


def menu_places(replies: Sequence[PrintedReply]) -> range:
    """The places of the program's own menu, in all the replies before one prompt."""
    last_prompts = {reply.expected.last_prompt for reply in replies}
    if all(reply.lines and looks_like_a_prompt(reply.lines[-1].raw) for reply in replies):
        menu = menu_among([reply.lines[:-1] for reply in replies], last_prompts)
        return range(-1 - len(menu), -1)
    menu = menu_among([reply.lines for reply in replies], last_prompts)
    return range(-len(menu), 0)


def end_alike(replies: Sequence[PrintedReply]) -> bool:
    """Whether the last line of each reply has the same message."""
    return len({reply.lines[-1].message if reply.lines else "" for reply in replies}) == 1
