"""A prompt may be in any words, but it may not be another of the exercise's, or lose a result."""

from __future__ import annotations

from collections import Counter

from referee.behaviour.lesson import Step
from referee.behaviour.likeness import OTHER, SAME, UNCLEAR, Fit, Likeness
from referee.behaviour.phrases import Phrase
from referee.behaviour.values import are_same, rough


def prompt_meant_by(line: Phrase, step: Step, likeness: Likeness) -> str | None:
    """The exercise's prompt that a last line is, or None if it is none of them."""
    lesson, due = likeness.lesson, step.prompt
    if due and line.message == due.message and (line.words or line.layout == due.layout):
        return due.message
    if line.message in lesson.messages:
        return None
    if line.words and line.message in lesson.prompts:
        return line.message
    return due.message if due and likeness.is_misspelt(due, line) else None


def prompt_fit(due: Phrase, asked: Phrase | None, spare: Counter[str], likeness: Likeness) -> Fit:
    """By the values that vary in it, which may also stand among the turn's spare ones."""
    prompt = likeness.lesson.prompts[due.message]
    if prompt.is_constant or (asked and are_same(due.values, asked.values)):
        return SAME
    has_as_many = asked is not None and len(asked.values) == len(due.values)
    if asked and has_as_many and asked.message == due.message:
        return UNCLEAR if prompt.is_a_count else OTHER
    given = {rough(value) for value in asked.values} if asked else set()
    results = set(map(rough, likeness.results(due)))
    if prompt.is_a_count or all(result in given or spare[result] > 0 for result in results):
        return SAME
    return OTHER if has_as_many else UNCLEAR
