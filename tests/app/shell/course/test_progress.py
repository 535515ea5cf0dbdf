import shutil

from coursework import RELEASED
from driver import Driver, wait_until
from samples import lesson_task

from hebbpad.app.model.edits import rename
from hebbpad.app.teaching.course.course import built_in_course
from hebbpad.app.widgets.base.preferences import home
from hebbpad.app.window import MainWindow
from hebbpad.core.files.padfile import read_pad, write_pad


def set_up(user, key):
    user.window.courses.show(True)
    user.choose("Lesson", key)
    user.do("Set Up Lesson")


def test_every_lesson_sets_up_its_page_and_leaves_the_users_work_alone(user):
    user.stroke("Drawing grid", (0, 0), (5, 4))
    user.do("Store")
    mine = user.pad
    for lesson in built_in_course().lessons:
        set_up(user, lesson.name)
        assert type(user.page).__name__ == f"{lesson_task(f'{lesson.name}.1').page}Page"
    user.press("Back to My Work")
    assert (user.pad, user.document.undo_label) == (mine, "Store")


def test_an_attempt_is_remembered_but_never_saved_with_the_pad(user, dialogs, tmp_path):
    dialogs.path = mine = tmp_path / "mine.hebb"
    user.do("Save")
    before = mine.read_bytes()
    set_up(user, "bcm")
    user.type("Your answer", "4")
    user.do("Memory")
    user.type("Name", "secret")
    assert not user.document.modified
    dialogs.path = tmp_path / "copy.hebb"
    user.do("Save", "Back to My Work", "Save")
    assert (mine.read_bytes(), b"secret" in dialogs.path.read_bytes()) == (before, True)
    assert user.window.close()
    later = Driver(MainWindow())
    set_up(later, "bcm")
    assert later.pad.patterns[-1].name == "secret"
    later.do("Start Lesson Afresh")
    assert later.pad == lesson_task("bcm.1").pad
    later.do("Undo")
    assert later.pad.patterns[-1].name == "secret"
    later.close()


def test_own_work_behind_a_lesson_is_copied_for_recovery_and_asked_about(user, dialogs, tmp_path):
    user.do("Letters")
    mine = user.pad
    set_up(user, "delta")
    user.do("7 Flips")
    wait_until(lambda: list(home().glob("recovery/*.origin")))
    assert read_pad(next(home().glob("recovery/*.hebb"))) == mine
    dialogs.answers, dialogs.path = ["Save"], tmp_path / "a.hebb"
    assert user.window.close()
    assert read_pad(dialogs.path) == mine


def test_damaged_progress_is_set_aside(user, dialogs):
    set_up(user, "decay")
    user.type("Name", "mine")
    assert user.window.close()
    next(home().glob("lessons/*/*.handin")).write_text('{"format": "hebbpad hand-in"')
    user = Driver(MainWindow())
    set_up(user, "decay")
    assert "damaged" in dialogs.messages[0]
    assert user.pad == lesson_task("decay.1").pad
    assert next(home().glob("lessons/*/*.unreadable")).read_text().startswith('{"format"')
    user.close()


def test_the_released_progress_opens_whole_and_again(user):
    shutil.copytree(RELEASED / "data-folder", home(), dirs_exist_ok=True)
    folder = home() / "lessons" / "023dc08d58dad176"
    attempt = rename(lesson_task("decay.1").pad, 0, "mine")
    write_pad(attempt, folder / "lesson-decay.hebb")
    for _ in range(2):
        later = Driver(MainWindow())
        set_up(later, "decay")
        assert later.pad == attempt
        assert later.find("Lesson").itemText(0).endswith("(begun)")
        # It opens at the goal, which the release did not have.
        set_up(later, "postulate")
        for given in ("1", "-1", "3"):
            later.press("Next step")
            assert later.find("Your answer").text() == given
        later.close()
    assert [path.name for path in folder.iterdir()] == ["answers.handin"]
