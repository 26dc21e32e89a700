"""Answering a drill's questions, as a learner who knows the answer or one who does not."""

from dealerassist.practice.drills.questions import Amount, Choice


def answer_to(question, rightly=True):
    """What its form sends as `answer`."""
    if isinstance(question, Amount):
        cents = question.cents + (0 if rightly else 100)
        return [f"{cents // 100}.{cents % 100:02}".removesuffix(".00")]
    every = question.choices if isinstance(question, Choice) else question.makes
    return next((answer.split() for answer in every if question.accepts(answer) == rightly), None)
