"""Reading what a browser sends. Anything that our pages cannot have sent is a bad request."""

import re
from collections.abc import Mapping, Sequence

from evenhand.browser.site import text_of
from evenhand.study.settings import Question

LONGEST_COMMENT = 2000
LONGEST_ANSWER = 255


def field_of(question: Question) -> str:
    return f"q-{question.name}"


def written_in(questions: Sequence[Question], form: Mapping[str, str]) -> dict[str, str]:
    """The texts by question name. A page of version 0.1 numbers its fields, which is accepted if all are there."""
    fields = [f"q{index}" for index in range(len(questions))]
    if {name for name in form if re.fullmatch("q[0-9]+", name)} != set(fields):
        fields = list(map(field_of, questions))
    return {
        question.name: text_of(form.get(field, ""), LONGEST_ANSWER)
        for question, field in zip(questions, fields, strict=True)
    }


def answers_of(questions: Sequence[Question], written: Mapping[str, str]) -> tuple[dict[str, str | int], list[str]]:
    """The good answers, and the names of the questions that need another."""
    answers: dict[str, str | int] = {}
    faulty = []
    for question in questions:
        text = written.get(question.name, "")
        answer = _answer(question, text) if text else None
        if answer is not None:
            answers[question.name] = answer
        elif text or question.required:
            faulty.append(question.name)
    return answers, faulty


def whole_of(field: str) -> int | None:
    return int(field) if re.fullmatch(r"-?[0-9]{1,10}", field) else None


def _answer(question: Question, text: str) -> str | int | None:
    if question.choices:
        return text if text in question.choices else None
    if bounds := (1, question.scale[2]) if question.scale else question.range:
        number = whole_of(text)
        return number if number is not None and bounds[0] <= number <= bounds[1] else None
    return text
