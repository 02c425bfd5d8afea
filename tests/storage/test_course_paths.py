import pickle

from autograder.storage.course import Course


def test_a_course_can_be_pickled_after_its_paths_are_cached(tmp_path):
    path = (course := Course(tmp_path)).get_source_directory("ps1")
    assert pickle.loads(pickle.dumps(course)).get_source_directory("ps1") == path
