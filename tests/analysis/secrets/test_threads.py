import pytest

from bot.analysis.secrets.threads import mapped


def test_results_keep_their_order():
    assert mapped(str, range(5000), in_threads=True) == [str(number) for number in range(5000)]


@pytest.mark.parametrize("failing", [0, 1, 2500, 4999])
def test_an_error_in_either_thread_is_raised(failing):
    with pytest.raises(ZeroDivisionError):
        mapped(lambda number: 1 / (number - failing), range(5000), in_threads=True)
