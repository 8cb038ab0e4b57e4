"""The recorded lines that a reply lacks, and the lines that it has beyond them."""

from __future__ import annotations

from referee.behaviour.dividers import may_be_a_divider
from referee.behaviour.lines import ParsedLine, Role, pair_up, values_in
from referee.behaviour.pictures import has_a_drawing
from referee.behaviour.printed import PrintedOutput
from referee.behaviour.replies import PrintedReply


class Difference:
    """Fixed lines are left out of both sides, since they can contradict nothing."""

    def __init__(self, reply: PrintedReply, program: PrintedOutput) -> None:
        self.reply, self.program, self.exercise = reply, program, program.exercise
        self.due_prompt = self.prompt_with_a_result()
        lines = self.lines_with_own_prompt_framed()
        printed = [line for line in lines if line.meaning not in self.exercise.fixed_lines]
        pairing = pair_up(
            self.due_lines(), printed, lambda line: (line.message, line.written_values)
        )
        self.missing, self.extra = pairing.missing, pairing.extra

        but_choices = [line for line in lines if not (line.role is Role.FRAME and line.choices)]
        self.printed_values = values_in(but_choices)
        # The extra lines that say something, by whose words they are in.
        self.in_recorded_words: list[ParsedLine] = []
        self.in_own_words: list[ParsedLine] = []
        for line in self.extra:
            if line.role is Role.FRAME or may_be_a_divider(line):
                continue
            if self.is_in_recorded_words(line):
                self.in_recorded_words.append(line)
            else:
                self.in_own_words.append(line)

    def prompt_with_a_result(self) -> ParsedLine | None:
        """The recorded prompt, if its values vary and do more than count its lines."""
        prompt = self.reply.expected.prompt
        if not (prompt and self.reply.is_waiting):
            return None
        message = self.exercise.message_of(prompt)
        return None if message.is_constant or message.is_a_count else prompt

    def due_lines(self) -> list[ParsedLine]:
        """The recorded lines that the reply must have. A row that may be a divider is none."""
        lines = self.exercise.due_in(self.reply.expected)
        if not has_a_drawing(self.reply.expected):
            lines = [line for line in lines if not line.is_picture]
        return [*lines, self.due_prompt] if self.due_prompt else lines

    def lines_with_own_prompt_framed(self) -> list[ParsedLine]:
        """The printed lines. A known prompt of its own is no message here, whatever it holds."""
        lines = list(self.reply.lines)
        if self.reply.is_waiting and lines and lines[-1].message in self.program.own_prompts:
            lines[-1] = lines[-1]._replace(role=Role.FRAME)
        return lines

    def is_in_recorded_words(self, line: ParsedLine) -> bool:
        """Whether a line is one of the exercise's messages, with its values in the same places."""
        if line.meaning is None or line.meaning not in self.exercise.messages:
            return False
        message = self.exercise.messages[line.meaning]
        has_its_size = message.is_a_list or len(line.values) in message.sizes
        return has_its_size and line.word_order in message.word_orders
