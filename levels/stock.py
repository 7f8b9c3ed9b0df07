"""Which of a level's resources are alike, and how a bundle of them is written."""

import numbers
import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from levels.parts import Receiver, Resource
from levels.userfiles.errors import InputError, brief, suggest
from levels.userfiles.reading import folded

_COUNTED = re.compile(r"(\d{1,9})(?: ?[x\u00d7*] | ?[\u00d7*]| )(.+)")
_NO_NAME = re.compile(r"^\W*$|^[-\d]|[,;&]| and ")
_WHOLE = re.compile(r"(\d{1,9})(?:[.,]0{1,2})?")


def heaped(things: Iterable[Hashable]) -> list[list[int]]:
    """The indices of equal things."""
    heaps: dict[Hashable, list[int]] = {}
    for index, thing in enumerate(things):
        heaps.setdefault(thing, []).append(index)
    return list(heaps.values())


class Stock:
    """Resources and receivers are given by their indices."""

    def __init__(self, receivers: Sequence[Receiver], resources: Sequence[Resource]) -> None:
        self._receivers, self._resources = receivers, resources
        self.heaps = heaped((r.kind, r.value, *(one.worth_of(r) for one in receivers)) for r in resources)
        """The resources, in heaps of equal kind, value and worths."""
        self.heap_of = {index: number for number, heap in enumerate(self.heaps) for index in heap}
        self._named = {folded(resource.name): index for index, resource in enumerate(resources)}
        self._sort_of = [resource.kind or re.sub(r"(?<=.)-\d+$", "", resource.name) for resource in resources]
        """What a count goes with: the kind, or else the name without its number."""
        self._sorts = {folded(self._sort_of[sort[0]]): sort for sort in heaped(map(folded, self._sort_of))}
        self._most_plus_signs = max(word.count("+") for word in (*self._named, *self._sorts))

    def text(self, bundle: Iterable[int]) -> str:
        """Such as "8 grapefruit + 3 avocado" or "house + car". `owners` reads it back."""
        terms: dict[str, list[str]] = {}
        for index in sorted(bundle):
            terms.setdefault(folded(self._sort_of[index]), []).append(self._resources[index].name)
        words = []
        for word, names in terms.items():
            sort = self._sorts[word]
            count = f"{len(names)} {self._sort_of[sort[0]]}"
            countable = len(sort) > 1 and self._are_alike(sort) and folded(count) not in self._named
            words += [count] if countable else names
        return " + ".join(words)

    def owners(self, gives: Mapping[Any, object]) -> dict[int, int]:
        """The receiver of each resource that is given, from the bundles under the receivers' names."""
        names = {folded(receiver.name): index for index, receiver in enumerate(self._receivers)}
        wishes = []
        for name, bundle in gives.items():
            if (receiver := names.get(folded(str(name)))) is None:
                hint = suggest(str(name), [receiver.name for receiver in self._receivers])
                raise InputError(f"there is no receiver {brief(name)}. {hint}")
            try:
                wishes += [(sort, count, receiver) for sort, count in self._terms(bundle)]
            except InputError as error:
                raise InputError(f"{self._receivers[receiver].name}: {error}") from None
        owners: dict[int, int] = {}
        for sort, count, receiver in sorted(wishes, key=lambda wish: len(wish[0])):  # names come before counts
            free = sorted((index for index in sort if index not in owners), key=lambda i: self._resources[i].arrives)
            if count > len(free):
                raise self._too_many(sort, sum(number for other, number, _ in wishes if other[0] in sort))
            owners |= dict.fromkeys(free[:count], receiver)
        return owners

    def _too_many(self, sort: Sequence[int], wanted: int) -> InputError:
        if len(sort) == 1:
            return InputError(f"this gives {self._resources[sort[0]].name!r} {wanted:,} times. Give it only once.")
        word = self._sort_of[sort[0]]
        return InputError(f"this gives out {wanted:,} {word}, but there are only {len(sort):,}. Give fewer.")

    def _terms(self, bundle: object) -> Iterator[tuple[Sequence[int], int]]:
        """For each term: the resources to choose from, and how many."""
        if bundle is None:
            return
        if isinstance(bundle, Resource):
            yield from self._terms(bundle.name)
        elif isinstance(bundle, numbers.Real) and not isinstance(bundle, bool):
            yield from self._terms(str(bundle))
        elif isinstance(bundle, str):
            yield from self._read(bundle)
        elif isinstance(bundle, Iterable) and not isinstance(bundle, Mapping | bytes):
            for part in bundle:
                yield from self._terms(part)
        else:
            raise InputError(f"{brief(bundle)} is no bundle. {self._example()}")

    def _read(self, text: str) -> Iterator[tuple[Sequence[int], int]]:
        pieces = text.split("+") if text.strip() else []
        while pieces:
            for length in range(min(len(pieces), self._most_plus_signs + 1), 0, -1):  # a name may hold a "+"
                if term := self._term(folded("+".join(pieces[:length]))):
                    break
            else:
                word = pieces[0].strip()
                known = [*(self._sort_of[sort[0]] for sort in self._sorts.values()), *(r.name for r in self._resources)]
                is_no_name = len(self.heaps) == 1 < len(self._resources) or _NO_NAME.search(word)
                hint = self._example() if is_no_name else suggest(word, known)
                raise InputError(f"{brief(word)} names no resource. {hint}")
            if term[1]:
                yield term
            del pieces[:length]

    def _term(self, text: str) -> tuple[Sequence[int], int] | None:
        if text in self._named:
            return [self._named[text]], 1
        count, word = 1, text
        if text not in self._sorts:
            if whole := _WHOLE.fullmatch(text):
                return (self.heaps[0], int(whole[1])) if len(self.heaps) == 1 or not int(whole[1]) else None
            if text in ("nothing", "none"):
                return [], 0
            if counted := _COUNTED.fullmatch(text):
                count, word = int(counted[1]), counted[2]
        if word in self._named and word not in self._sorts:
            return [self._named[word]], count
        singulars = word, word.removesuffix("s"), word.removesuffix("es")
        sort = next((self._sorts[one] for one in singulars[: 3 if word != text else 1] if one in self._sorts), None)
        if sort and 0 < count < len(sort) and not self._are_alike(sort):
            names = self._resources[sort[0]].name, self._resources[sort[-1]].name
            raise InputError(f"{brief(text)} is unclear, since those differ. Name each: {names[0]} … {names[1]}.")
        return (sort, count) if sort else None

    def _are_alike(self, resources: Sequence[int]) -> bool:
        return len({self.heap_of[index] for index in resources}) == 1

    def _example(self) -> str:
        if len(self.heaps) == 1:
            return f"Write a whole number from 0 to {len(self._resources):,}."
        return f'Write a bundle like "{self.text([*self.heaps[0][:2], self.heaps[1][0]])}".'
