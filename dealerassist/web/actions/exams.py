"""Setting and withdrawing exams, and giving and removing qualifications."""

from dealerassist.common.fields import one_of, text, whole
from dealerassist.practice.drills import drills_for
from dealerassist.room.exams import EXAM_GAMES, game_name
from dealerassist.service import exams, qualifications
from dealerassist.service.idempotency import Reply
from dealerassist.web.actions.base import ActionCall, action

_GAME_AND_REASON = {
    "game": one_of(EXAM_GAMES, "The game", required=True),
    "reason": text(500, "Reason", required=True),
}


@action(
    "POST /exams",
    "sign",
    {
        "table": text(40, "The table whose rules it uses", required=True),
        "staff": whole(1, 2**31 - 1, "The id of the one person that it is for. By default it is for everyone."),
        "questions": whole(1, exams.MAX_QUESTIONS, "Questions", load_default=exams.QUESTIONS),
        "minutes": whole(1, exams.MAX_MINUTES, "Minutes", load_default=exams.MINUTES),
        "pass_mark": whole(1, 100, "Pass mark, in percent", load_default=exams.PASS_MARK),
        "seed": whole(0, exams.MAX_SEED, "Seed (leave it out to have one picked)"),
    },
    status=201,
)
def set_exam(call: ActionCall, table: str, **terms: int) -> Reply:
    """Set a test for a game, on one table's rules as they are now."""
    exam = exams.set_exam(call.service, call.actor, table, lambda rules: bool(drills_for(rules)), **terms)
    return {"message": f"Test {exam.id} is set, in {game_name(exam.game)}.", "id": exam.id, "seed": exam.seed}


@action("DELETE /exams/<int:exam>", "sign", {})
def withdraw_exam(call: ActionCall, exam: int) -> Reply:
    """Withdraw a test. Its passes stand, and an attempt that has begun runs to its end."""
    exams.withdraw(call.service, call.actor, exam)
    return {"message": f"Test {exam} is withdrawn."}


@action("POST /staff/<int:person>/qualifications", "sign", _GAME_AND_REASON, status=201)
def give_qualification(call: ActionCall, person: int, game: str, reason: str) -> Reply:
    """Approve someone else to deal a game, with no test."""
    approved = qualifications.give(call.service, call.actor, person, game, reason)
    return {"message": f"{approved.name} is approved to deal {game_name(game)}."}


@action("POST /staff/<int:person>/qualifications/removals", "sign", _GAME_AND_REASON)
def remove_qualification(call: ActionCall, person: int, game: str, reason: str) -> Reply:
    """Take away someone's pass or approval for a game."""
    whose = qualifications.remove(call.service, call.actor, person, game, reason)
    return {"message": f"{whose.name} no longer has a pass or an approval for {game_name(game)}."}
