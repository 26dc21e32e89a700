"""A third party's hands are counted by company, so that a change of employee does not start the count again."""

from dealerassist.table.commands import Context


def company_key(company: str) -> str:
    """The same for every way of typing one name, whatever its case or spacing."""
    return "".join(company.split()).casefold()


def same_banker(context: Context, one: int | None, other: int | None) -> bool:
    """Whether these two share a count of hands: they are one person, or play for one company."""
    if one is None or other is None:
        return False
    if context.same_person(one, other):
        return True
    first = context.facts(one).third_party
    second = context.facts(other).third_party
    if first is None or second is None:
        return False
    return company_key(first.company) == company_key(second.company)
