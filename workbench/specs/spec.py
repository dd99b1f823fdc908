"""A spec is a frozen dataclass whose fields are made by `option`. Making one checks every value."""

import functools
import inspect
from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass, field, fields
from pathlib import Path
from typing import Any, ParamSpec, Protocol, Self, TypeVar, overload

from workbench.errors import InputError, concerning, unknown
from workbench.specs.kinds import Kind

REQUIRED: Any = MISSING
ARGUMENT, NO_FLAG = "argument", "no flag"  # in place of a flag's name


@dataclass(frozen=True)
class Option:
    default: Any
    kind: Kind
    sentence: str
    flag: str = ""  # by default made from the field's name
    is_usual: bool = False  # the help lists it first
    takes_none: bool = False  # None is a value of its own, and does not ask for the default
    is_variadic: bool = False  # in Python it takes the remaining positional arguments
    bare: Any = None  # the value of the flag alone, where it may stand so


def option(default: Any, kind: Kind, sentence: str, **details: Any) -> Any:
    """A spec's field. `details` are the further fields of `Option`."""
    return field(default=default, metadata={"option": Option(default, kind, sentence, **details)})


def _is_default(value: object, default: object) -> bool:
    if isinstance(value, list | tuple) and isinstance(default, int | tuple):
        return tuple(value) == (default if isinstance(default, tuple) else (default,))
    return value is default or (isinstance(value, str | int | float) and value == default)


def plain(value: Any) -> Any:
    """As JSON and TOML can hold it. An object stands by its name."""
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, Path):
        return str(value)
    if isinstance(value, str | int | float | None):
        return value
    return f"<{getattr(value, 'name', type(value).__name__)}>"


@dataclass(frozen=True, eq=False)
class Spec:
    def __post_init__(self) -> None:
        for name, declared in self.options().items():
            value = getattr(self, name)
            if value is not None:
                with concerning(name):
                    object.__setattr__(self, name, declared.kind.check(value, name))
        self.validate()

    def validate(self) -> None:
        """Refuse options that do not go together."""

    @classmethod
    def options(cls) -> dict[str, Option]:
        """In the order of the Python call's arguments."""
        ordered = sorted(fields(cls), key=lambda declared: declared.kw_only is True)
        return {declared.name: declared.metadata["option"] for declared in ordered}

    @classmethod
    def given(cls, keys: Mapping[str, Any]) -> dict[str, Any]:
        """These keys, less those that ask for their default. One that is no option is refused."""
        options = cls.options()
        for key in keys:
            if key not in options:
                raise InputError(unknown("key", key, options))
        return {key: value for key, value in keys.items() if value is not None or options[key].takes_none}

    @classmethod
    def of(cls, keys: Mapping[str, Any]) -> Self:
        given = cls.given(keys)
        for name, declared in cls.options().items():
            if declared.default is REQUIRED and name not in given:
                raise InputError(f"{name} is missing: {declared.sentence}")
        spec = cls(**given)
        vars(spec)["_given"] = tuple(given)
        return spec

    @classmethod
    def among(cls, keys: Mapping[str, Any]) -> Self:
        """From those of a larger spec's keys that are its own."""
        return cls.of({name: keys.get(name) for name in cls.options()})

    @property
    def given_names(self) -> tuple[str, ...]:
        """Of the options that `of` was given, be it at their defaults."""
        return vars(self).get("_given", ())

    def given_keys(self) -> dict[str, Any]:
        """From which `of` makes it again."""
        return {name: getattr(self, name) for name in self.given_names}

    def changes(self, within: "type[Spec] | None" = None) -> dict[str, Any]:
        """The values that are not their defaults; perhaps only of the options that another spec has too."""
        options = self.options()
        names = [name for name in (within or type(self)).options() if name in options]
        return {
            name: getattr(self, name) for name in names if not _is_default(getattr(self, name), options[name].default)
        }


Arguments = ParamSpec("Arguments")
Asked = TypeVar("Asked", bound=Spec)
Found = TypeVar("Found")
Returned = TypeVar("Returned", covariant=True)


def _signature(spec: type[Spec]) -> inspect.Signature:
    options = spec.options()
    parameters = []
    for name, parameter in inspect.signature(spec).parameters.items():
        if options[name].is_variadic:
            parameter = inspect.Parameter(name, inspect.Parameter.VAR_POSITIONAL)
        parameters.append(parameter)
    return inspect.Signature(parameters)


def _by_name(signature: inspect.Signature, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
    named = signature.bind_partial(*arguments).arguments
    if twice := named.keys() & keywords.keys():
        raise TypeError(f"multiple values for the argument {min(twice)!r}")
    return {**named, **keywords}


def command(spec: Callable[Arguments, Asked]) -> Callable[[Callable[[Asked], Found]], Callable[Arguments, Found]]:
    """Make the public call of a function of a spec. Its arguments are the spec's options."""
    kind: Any = spec
    signature = _signature(kind)

    def decorate(work: Callable[[Asked], Found]) -> Callable[Arguments, Found]:
        @functools.wraps(work)
        def call(*arguments: Any, **keywords: Any) -> Found:
            return work(kind.of(_by_name(signature, arguments, keywords)))

        vars(call).update(__signature__=signature, spec=kind)
        return call

    return decorate


class Variadic(Protocol[Arguments, Returned]):
    """A call whose last positional option may be given several times.

    A dataclass has no `*arguments`, so each number of them needs an overload here. From six on, nothing is checked.
    """

    @overload
    def __call__(self, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Returned: ...
    @overload
    def __call__(self, a: Any, /, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Returned: ...
    @overload
    def __call__(self, a: Any, b: Any, /, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Returned: ...
    @overload
    def __call__(
        self, a: Any, b: Any, c: Any, /, *arguments: Arguments.args, **keywords: Arguments.kwargs
    ) -> Returned: ...
    @overload
    def __call__(
        self, a: Any, b: Any, c: Any, d: Any, /, *arguments: Arguments.args, **keywords: Arguments.kwargs
    ) -> Returned: ...
    @overload
    def __call__(self, a: Any, b: Any, c: Any, d: Any, e: Any, f: Any, /, *more: Any, **keywords: Any) -> Returned: ...


def variadic_command(
    spec: Callable[Arguments, Asked],
) -> Callable[[Callable[[Asked], Found]], Variadic[Arguments, Found]]:
    """Like `command`, for a spec with a variadic option."""
    decorate: Any = command(spec)
    return decorate
