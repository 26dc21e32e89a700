import pytest

from dealerassist.common.messages import say, say_count


@pytest.mark.parametrize(("count", "words"), [(0, "0 chips of $5"), (1, "1 chip of $5"), (2, "2 chips of $5")])
def test_a_count_chooses_between_singular_and_plural(count, words):
    assert str(say_count("{count} chip of {chip:dollars}", "{count} chips of {chip:dollars}", count, chip=500)) == words


@pytest.mark.parametrize("length", [1, 2, 3, 5, 1001])
def test_a_list_of_any_length_is_joined_in_order(length):
    items = list(range(length))
    assert str(say("{items:and}", items=items)) == " and ".join(map(str, items))
