"""What an exercise's transcripts show together: its prompts, menus, messages and fixed lines."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from referee.behaviour.answers import TypedAnswers
from referee.behaviour.dividers import RecordedDividers, may_be_a_divider
from referee.behaviour.fixed_lines import fixed_lines_in
from referee.behaviour.lines import ParsedLine, Role, lines_of, on_screen
from referee.behaviour.menus import menu_among, unvarying_end
from referee.behaviour.messages import Message
from referee.behaviour.parsing import LineParser
from referee.behaviour.prompts import asks, letters_of_prompts, looks_like_a_prompt, ways_to_split
from referee.behaviour.replies import END, START, ExpectedReply, ReplyId
from referee.behaviour.rivals import Rivals
from referee.behaviour.runs import Dialogue, Runs
from referee.judging.printed_text import letters_of
from referee.terminal.printable import MOST_ANSWERS

BARE_VALUES = "0"  # stands for a line of values with no words, among the symbols of pictures


class ExpectedOutput:
    def __init__(self, recorded: Runs, parser: LineParser, exact_numbers: bool) -> None:
        self.parser = parser
        self.exact_numbers = exact_numbers
        self.prompt_letters = letters_of_prompts((run.turns for run in recorded.values()), parser)
        self.cases = {case: self.replies_in(run.turns) for case, run in recorded.items()}
        above_menus = self.set_menus_apart()
        self.set_dividers_apart()

        self.messages: dict[str, Message] = {}
        self.prompts: dict[str, Message] = {}
        for case, run in recorded.items():
            self.learn_messages(case, run.turns)
            note_answers(self.cases[case], run.turns)
        self.rivals = Rivals(self.cases, self.messages, parser.check_time)
        dialogues = list(self.cases.values())
        self.fixed_lines = fixed_lines_in(dialogues, self.messages, self.rivals) | above_menus
        self.symbols_after = self.symbols_after_each_prompt()

    # --- Learning the exercise ---

    def split_into_lines(self, printed: str) -> list[str]:
        """A reply's lines that are not blank. A recorded prompt gets a line of its own."""
        lines = [raw for raw in lines_of(printed) if on_screen(raw)]
        if not lines:
            return []
        for message, prompt in ways_to_split(lines[-1]):
            if letters_of(prompt) in self.prompt_letters:
                return [*lines[:-1], message, prompt]
        return lines

    def replies_in(self, dialogue: Dialogue) -> list[ExpectedReply]:
        """A transcript's replies, each with its prompt set apart."""
        replies: list[ExpectedReply] = []
        answers, last_prompt, first_prompt = TypedAnswers(), START, None
        for turn in dialogue:
            lines = [self.parser.parse(raw, answers) for raw in self.split_into_lines(turn.printed)]
            reply = ExpectedReply(lines, None, last_prompt, END if turn.typed is None else "")
            if turn.typed is not None and ends_at_a_prompt(reply, first_prompt):
                reply.prompt = lines.pop()._replace(role=Role.PROMPT)
                reply.next_prompt = reply.prompt.message
                first_prompt = first_prompt or reply.next_prompt
            replies.append(reply)
            answers.add(turn.typed)
            last_prompt = reply.next_prompt
        return replies

    def set_menus_apart(self) -> set[str]:
        """Move each menu to its reply's frame. Returns the messages that are always above one."""
        ending_at: dict[str, list[ExpectedReply]] = defaultdict(list)
        for replies in self.cases.values():
            for reply in replies[:-1]:
                ending_at[reply.next_prompt].append(reply)
        # A menu that is shown just once is in the first replies alone.
        openings = [replies[0] for replies in self.cases.values() if replies[0].is_opening]
        above_menus: set[str] = set()
        for replies in [*ending_at.values(), openings]:
            lines = [reply.lines for reply in replies]
            last_prompts = {reply.last_prompt for reply in replies}
            if size := len(menu_among(lines, last_prompts)):
                above_menus.update(
                    line.message for line in unvarying_end(lines, last_prompts)[:-size]
                )
                for reply in replies:
                    reply.frame = reply.lines[-size:] + reply.frame
                    reply.lines = reply.lines[:-size]
        return above_menus

    def set_dividers_apart(self) -> None:
        replies = [reply for replies in self.cases.values() for reply in replies]
        dividers = RecordedDividers([reply.lines for reply in replies])
        for reply in replies:
            rows, others = [], []
            for place, line in enumerate(reply.lines):
                if dividers.is_a_divider(reply.lines, place):
                    rows.append(line)
                else:
                    others.append(line)
            reply.frame, reply.lines = rows + reply.frame, others

    def learn_messages(self, case: str, dialogue: Dialogue) -> None:
        answers = TypedAnswers()
        for number, (turn, reply) in enumerate(zip(dialogue, self.cases[case])):
            for line in reply.lines_and_prompt:
                known = self.prompts if line.role is Role.PROMPT else self.messages
                message = known.setdefault(line.message, Message(line, self.parser.code))
                message.add(line, ReplyId(case, number), answers)
                message.places.add(reply.place)
            answers.add(turn.typed)

    def symbols_after_each_prompt(self) -> dict[str, set[str]]:
        """What the lines with no words are made of, by the prompt whose answer they follow."""
        symbols: dict[str, set[str]] = defaultdict(set)
        for name, message in self.messages.items():
            if not message.example.words and name not in self.fixed_lines:
                for last_prompt, _ in message.places:
                    symbols[last_prompt].update(name or BARE_VALUES, " ")
        return symbols

    # --- Questions about recorded lines ---

    def message_of(self, line: ParsedLine) -> Message:
        return (self.prompts if line.role is Role.PROMPT else self.messages)[line.message]

    def due_in(self, reply: ExpectedReply) -> list[ParsedLine]:
        """The lines of a recorded reply that a program fails without: all but the fixed ones."""
        return [line for line in reply.lines if line.message not in self.fixed_lines]

    def may_be_left_out(self, reply: ExpectedReply, place: int) -> bool:
        """Rule `banners`: whether a program can pass without the line at this place.

        It must be a fixed line with no value: a banner, a divider, or the question above a "> ".
        """
        line = reply.lines[place]
        if line.message not in self.fixed_lines or line.values:
            return False
        if reply.is_opening or (may_be_a_divider(line) and reply.rows_of_symbols == 1):
            return True
        has_a_bare_prompt = reply.prompt is not None and reply.prompt.is_a_bare_prompt
        return has_a_bare_prompt and place == len(reply.lines) - 1 and asks(line)

    def results_in(self, line: ParsedLine) -> list[str]:
        """The values of a recorded line that a wording with blanks must not leave out."""
        message = self.message_of(line)
        is_seen_never_to_vary = message.is_constant and sum(message.replies.values()) > 1
        if line.words and is_seen_never_to_vary:
            return []
        shortest = min(message.sizes)  # further into a list, a value is an echo only by chance
        values = enumerate(line.values_to_compare(self.exact_numbers))
        return [value for place, value in values if place >= shortest or message.is_a_result(place)]

    # --- Questions about printed lines ---

    def meaning_of(self, line: ParsedLine, expected: ExpectedReply) -> str | None:
        """The exercise's message that a printed line is, or None if it is in other words."""
        name = line.message
        if not line.words:
            is_drawn_here = set(name or BARE_VALUES) <= self.symbols_after[expected.last_prompt]
            return name if is_drawn_here or name in self.fixed_lines else None
        message = self.messages.get(name)
        if message is None:
            return None
        is_due = name in expected.messages and name not in self.fixed_lines
        if len(line.values) not in message.sizes and not (is_due and line.values):
            return None  # it is a heading such as "Total:", or says something else in these words
        is_recorded_first = any(last_prompt == START for last_prompt, _ in message.places)
        if expected.is_opening and not is_recorded_first:
            return None  # it is a title
        return name

    def is_a_prompt(self, line: ParsedLine, due: ParsedLine | None) -> bool:
        """Whether a printed line is one of the exercise's prompts, in the same words.

        A prompt with no words, such as "> ", is known only where it is `due`.
        """
        if not line.words:
            return due is not None and (line.message, line.symbols) == (due.message, due.symbols)
        prompt = self.prompts.get(line.message)
        if prompt is None:
            return False
        # "Amount: 50" is a result, though "Amount: " is a prompt.
        return looks_like_a_prompt(line.raw) or len(line.values) in prompt.sizes


def ends_at_a_prompt(reply: ExpectedReply, first_prompt: str | None) -> bool:
    """Whether the last line that the solution prints before an answer is its prompt."""
    if not reply.lines:
        return False
    line = reply.lines[-1]
    opens_the_dialogue = reply.last_prompt == START and bool(line.words) and not line.values
    return looks_like_a_prompt(line.raw) or opens_the_dialogue or line.message == first_prompt


def note_answers(replies: Sequence[ExpectedReply], dialogue: Dialogue) -> None:
    """Give each reply the answers that lead to it.

    When a reply says something and then returns to an earlier prompt, a new round begins. The
    answers from that prompt on are then forgotten.
    """
    prompts: list[str] = []
    answers: list[str] = []
    for reply, turn in zip(replies, dialogue):
        reply.typed = tuple(answers)
        if reply.lines and reply.next_prompt in prompts:
            start_of_the_round = prompts.index(reply.next_prompt)
            del prompts[start_of_the_round:], answers[start_of_the_round:]
        prompts = [*prompts, reply.next_prompt][-MOST_ANSWERS:]
        answers = [*answers, str(turn.typed)][-MOST_ANSWERS:]
