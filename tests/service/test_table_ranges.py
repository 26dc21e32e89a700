"""The names of a range of tables."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dealerassist.common.refusal import Refusal
from dealerassist.room import naming
from dealerassist.room.table_ranges import MAX_TABLES_IN_A_RANGE, table_ids


@pytest.mark.parametrize(
    ("first", "last", "names"),
    [
        ("1-5", None, "1-5"),
        ("8", "11", "8 9 10 11"),
        ("b08", "B10", "B08 B09 B10"),
        ("2-9", "2-10", "2-9 2-10"),
        ("7", "7", "7"),
    ],
)
def test_a_range_counts_up_the_number_at_the_end(first, last, names):
    assert table_ids(first, last) == names.split()


@pytest.mark.parametrize(
    ("first", "last", "field", "says"),
    [
        ("A", "D", "through", "not a range"),
        ("A1", "B4", "through", "not a range"),
        ("9", "3", "through", "comes before"),
        ("1", "101", "through", "101 tables. Add up to 100"),
        ("1", "999999999999", "through", "Add up to 100"),
        ("1", "05", "through", "Check the zeros"),
        ("1", "2 3", "through", "letters, digits and dashes"),
        ("1 to 5", None, "id", "letters, digits and dashes"),
    ],
)
def test_a_bad_range_names_the_end_at_fault(first, last, field, says):
    with pytest.raises(Refusal, match=says) as refused:
        table_ids(first, last)
    assert refused.value.field == field


@given(st.sampled_from(["", "B", "2-"]), st.integers(0, 9999), st.integers(1, MAX_TABLES_IN_A_RANGE), st.integers(1, 5))
def test_a_range_is_that_many_different_lawful_names(prefix, start, count, digits):
    first, last = (f"{prefix}{number:0{digits}}" for number in (start, start + count - 1))
    names = table_ids(first, last)
    assert (names[0], names[-1], len(set(names))) == (first, last, count)
    assert [*map(naming.table_id, names)] == names
