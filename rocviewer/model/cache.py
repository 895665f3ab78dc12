"""Where results are kept: outside the project and the undo history, and within a bound."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from threading import Lock
from typing import TYPE_CHECKING, Any, Generic, TypeVar
from weakref import WeakKeyDictionary, WeakValueDictionary

from rocviewer.data.dataset import Cohort, Dataset
from rocviewer.data.table import Table
from rocviewer.support.progress import Cancelled, Progress, no_progress

if TYPE_CHECKING:
    from rocviewer.model.scores import Score

T = TypeVar("T")
_MANY = 1000  # the results of one kind that are kept, unless that kind asks for fewer
# Datasets that are not on show keep their results up to this many cases times tests in all, or about 80 MB.
_SPARE_SCORES = 3_000_000
_SPARE_DATASETS = 8


class DatasetCache:
    """The results of one dataset, by their kind and by the other inputs that they depend on."""

    def __init__(self, dataset: Dataset, of_cohort: "DatasetCache | None" = None) -> None:
        self._of_cohort = of_cohort
        self.size = len(dataset) * len(dataset.scores)
        self.failures: dict[Hashable, str] = {}
        self._kinds: dict[Hashable, dict[Hashable, Any]] = {}
        self._lock = Lock()

    @property
    def lasting(self) -> "DatasetCache":
        """The cache for results that no horizon changes. The datasets of one followed cohort share it."""
        return self._of_cohort or self

    def find(self, kind: Hashable, inputs: Hashable) -> Any:
        """The result, or None if it has not been worked out."""
        return self._kinds.get(kind, {}).get(inputs)

    def get(self, kind: Hashable, inputs: Hashable, compute: Callable[[], T], keep: int = _MANY) -> T:
        """The result, worked out now if need be. Only the latest `keep` of this kind stay."""
        result: T | None = self.find(kind, inputs)
        if result is None:
            result = compute()
            with self._lock:
                kept = self._kinds.setdefault(kind, {})
                result = kept.setdefault(inputs, result)  # another thread may have been quicker
                while len(kept) > keep:
                    del kept[next(iter(kept))]
        return result

    def of_score(self, kind: str, score: "Score", compute: Callable[[], T], inputs: Hashable = ()) -> T:
        """A result that may hold a value per case. A drag keeps changing a derived score, so only two are kept."""
        return self.get((kind, score.recipe), (score, inputs), compute, keep=2)

    def find_of_score(self, kind: str, score: "Score", inputs: Hashable = ()) -> Any:
        """What `of_score` has worked out, or None."""
        return self.find((kind, score.recipe), (score, inputs))


@dataclass(frozen=True, eq=False)
class Job(Generic[T]):
    """A result that takes long enough to be worked out in the background. It is never None."""

    cache: DatasetCache
    kind: str
    inputs: Hashable  # everything that the result depends on, besides the dataset
    compute: Callable[[Progress], T]
    keep: int = _MANY

    @property
    def key(self) -> Hashable:
        """What is equal for two jobs that would give the same result."""
        return self.cache, self.kind, self.inputs

    @property
    def failure(self) -> str | None:
        """Why the last try failed. The window then says so once, and does not try again by itself."""
        return self.cache.failures.get((self.kind, self.inputs))

    def peek(self) -> T | None:
        """The result if it is there."""
        result: T | None = self.cache.find(self.kind, self.inputs)
        return result

    def get(self, progress: Progress = no_progress) -> T:
        """The result, worked out now if need be."""
        try:
            return self.cache.get(self.kind, self.inputs, lambda: self.compute(progress), self.keep)
        except Cancelled:
            raise
        except Exception as error:
            self.cache.failures[self.kind, self.inputs] = str(error) or type(error).__name__
            raise


class Cache:
    """Every dataset's results.

    A dataset's results last while some `Results` holds them. A few others stay too, so that undo is quick.
    """

    def __init__(self) -> None:
        self._in_use: WeakValueDictionary[Dataset, DatasetCache] = WeakValueDictionary()
        self._of_cohorts: WeakValueDictionary[Cohort, DatasetCache] = WeakValueDictionary()
        self._of_files: WeakKeyDictionary[Table, DatasetCache] = WeakKeyDictionary()
        self._recent: list[DatasetCache] = []
        self._lock = Lock()

    def of(self, dataset: Dataset) -> DatasetCache:
        """This dataset's results. Asking makes them the last to be dropped."""
        with self._lock:
            cache = self._in_use.get(dataset)
            if cache is None:
                cohort = dataset.cohort
                of_cohort = self._of_cohorts.setdefault(cohort, DatasetCache(dataset)) if cohort else None
                cache = self._in_use[dataset] = DatasetCache(dataset, of_cohort)
            spare = [other for other in self._recent if other is not cache][-_SPARE_DATASETS:]
            while sum(other.size for other in spare) > _SPARE_SCORES:
                del spare[0]
            self._recent = [*spare, cache]
            return cache

    def of_file(self, dataset: Dataset) -> DatasetCache:
        """The cache for small results that outlast a change of truth. Their inputs must hold all their numbers."""
        with self._lock:
            return self._of_files.setdefault(dataset.first_table, DatasetCache(dataset))

    def clear(self) -> None:
        """Drops every result that is not in use."""
        with self._lock:
            self._recent = []


CACHE = Cache()
