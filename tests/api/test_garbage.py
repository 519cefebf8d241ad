import gc

from classdict_tf.runtime.garbage import rare_garbage_collection


def test_calls_that_overlap_as_in_two_threads_leave_the_collector_as_it_was():
    before = gc.get_threshold()
    first, second = rare_garbage_collection(), rare_garbage_collection()
    first.__enter__()
    second.__enter__()
    assert gc.get_threshold()[0] > before[0]
    first.__exit__(None, None, None)
    second.__exit__(None, None, None)
    assert gc.get_threshold() == before
