import pytest

from srmgen.common.parallel import map_in_parallel


@pytest.mark.parametrize("options", [{}, {"use_processes": False}, {"max_tasks_per_worker": 2}])
def test_results_are_in_the_order_of_the_items(options):
    assert list(map_in_parallel(abs, range(0, -9, -1), **options)) == list(range(9))
