"""Keeps one value that follows from the pad up to date, in the background."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, Generic, TypeVar

from hebbpad.app.model.derivation import Derivation
from hebbpad.app.state.jobs import Job, Worker
from hebbpad.app.widgets.base.text import sentence

_Value = TypeVar("_Value")
_MOST_KEPT = 16


class Derived(Generic[_Value]):
    """`value` is None while it is being worked out. `changed` is called when it comes or goes.

    The last few values that are `worth_keeping` are kept, so that undo never waits for them again.
    With `previews` a derivation is also given `on_update`, and `preview` is the last that it handed
    over while `value` is None.
    """

    def __init__(
        self,
        worker: Worker,
        changed: Callable[[], object],
        worth_keeping: Callable[[_Value], bool] = lambda value: False,
        previews: bool = False,
    ) -> None:
        self.value: _Value | None = None
        self.preview: Any = None
        self.problem = ""
        self._previews = previews
        self._worker = worker
        self._changed = changed
        self._worth_keeping = worth_keeping
        self._asked: Derivation[_Value] | None = None
        self._kept: deque[tuple[Derivation[_Value], _Value]] = deque(maxlen=_MOST_KEPT)

    def ask(self, derivation: Derivation[_Value] | None, wait_a_moment: bool = True) -> None:
        """Work this out, unless it is what was asked last. None asks for nothing."""
        if derivation == self._asked:
            return
        self._asked = derivation
        self.preview = None
        self.problem = ""
        self.value = next((value for known, value in self._kept if known == derivation), None)
        if derivation and self.value is None:
            self._worker.run(
                partial(self._work, derivation),
                partial(self._take, derivation),
                self._fail,
                self._take_preview,
                wait_a_moment=wait_a_moment,
            )
            # Quick work has ended already, and has called `changed` itself.
            if not self._worker.busy:
                return
        else:
            self._worker.cancel()
        self._changed()

    def _work(self, derivation: Derivation[_Value], job: Job) -> _Value:
        if self._previews:
            return derivation(job.progress, on_update=job.publish)
        return derivation(job.progress)

    def _take_preview(self, preview: object) -> None:
        self.preview = preview
        self._changed()

    def _take(self, derivation: Derivation[_Value], value: _Value) -> None:
        self.value = value
        self.preview = None
        if self._worth_keeping(value):
            self._kept.append((derivation, value))
        self._changed()

    def _fail(self, error: Exception) -> None:
        self.preview = None
        self.problem = sentence(error)
        self._changed()
