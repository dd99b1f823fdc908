"""`export --code` translates each term from its Python source into C, C++ or Rust. This includes your own terms.

A term can be translated if it uses only this part of Python:

| kind | what can be translated |
|---|---|
| statements | assignments, `if`, `while`, `for … in range(…)`, `break`, `continue`, `return`, `assert` |
| operators | arithmetic, bitwise, comparisons, `and`, `or`, `not`, `x if c else y`, `in (a, b)`, `** 2` and `** 3` |
| built-in functions | `min, max, abs, int, float, bool, len, floor, ceil, sqrt`, and an array's `fill` |
| other calls | the workbench's functions for terms, such as `piece_value`, and helper functions that you write |
| data | every member of `node`, `move` and `own`, and global numbers, tuples and NumPy arrays |

Anything else is refused, with an error that names the line. Logarithms are refused because libraries round them
differently, so look them up in a table.

Each variable gets one type, which can hold every value that is assigned to it. To find those types, a function is
translated repeatedly until they stop changing. A helper is translated again for each different set of argument types.

In the exported code, integers have 64 bits and memory cells have 32, and both wrap around on overflow. Division rounds
down. Do not compile a network with `-ffast-math`. The run-time checks that the workbench adds to your terms, such as
bounds checks, are not exported. The exported code may call a term more often than the workbench does.
"""

import ast
import inspect
import re
import typing
from collections.abc import Iterator, Sequence
from dataclasses import replace
from types import FunctionType

from workbench.orderers import views
from workbench.porting.code import seam
from workbench.porting.code.arithmetic import joined
from workbench.porting.code.expressions import OPERATORS, Expressions, Value, unknown
from workbench.porting.code.language import comment, indented, operand
from workbench.porting.code.module import Module, identifier, unique
from workbench.porting.code.own import Own, PassedOwn
from workbench.porting.code.parts import (
    BITS,
    BOOL,
    F64,
    FLOATS,
    INT,
    MEMORY,
    MOVE,
    NODE,
    NUMBERS,
    VOID,
    Access,
    Array,
    Code,
    Function,
    Kind,
    Parameter,
    Record,
    Scalar,
    Untranslatable,
)
from workbench.porting.code.source import always_returns, defines, keeps_inside, names_in, names_set_in, source_of

ANNOTATED: dict[object, Scalar] = {int: INT, bool: BOOL, float: F64, views.Node: NODE, views.Move: MOVE}
MOST_CALLS_DEEP = 30

Origin = tuple[int, str | Record | None]  # of a parameter: the original's argument, and the part of it if not all


def mentions(lines: Sequence[str], name: str) -> bool:
    """Whether code uses a variable, as against a field, a function or a word in a comment."""
    pattern = re.compile(rf"(?<!\w)(?<![\w)\]]\.)(?<!->){name}(_size)?\b(?!\()")
    return any(pattern.search(line.partition("//")[0]) for line in lines)


def invocation(module: Module, function: Function, arguments: Sequence[Code]) -> Code:
    """A call from the function that is being written."""
    caller = module.open[-1]
    spelt = list[Code | str]()
    module.use(function)
    caller.memory = max(caller.memory, function.memory)
    for parameter, argument in zip(function.parameters, arguments, strict=True):
        if isinstance(parameter.kind, Array):
            spelt += module.language.array_arguments(argument, parameter.is_written)
        else:
            spelt.append(module.arithmetic.convert(argument, parameter.kind))
    return module.language.call(function, spelt)


def view_of(module: Module, owner: type, name: str) -> Function:
    """A view as the engine gives it, or as `seam.py` works it out. A move's takes the node too."""
    member = vars(owner).get(name) if name[0] != "_" else None
    if member is None:
        raise Untranslatable(f"a {owner.__name__.lower()} has no {name}")
    name = f"move_{name}" if owner is views.Move and hasattr(views.Node, name) else name
    if ("view", name) not in module.known:
        module.known["view", name] = module.add(_new_view(module, owner, name, getattr(member, "fget", member)))
    view = module.known["view", name]
    assert isinstance(view, Function)
    return view


def _new_view(module: Module, owner: type, name: str, accessor: FunctionType) -> Function:
    hints = typing.get_type_hints(accessor)
    language = module.language
    returned = hints.pop("return")
    parameters = [Parameter(language.own_node(), NODE), Parameter(language.local_name("move"), MOVE)]
    parameters = parameters[: 1 + (owner is views.Move)] + [
        Parameter(key, ANNOTATED[hint]) for key, hint in hints.items()
    ]
    result: Kind = BITS if name in seam.BITBOARDS else ANNOTATED.get(returned) or _record(returned)
    if name in seam.DEFAULTS:
        node = Code(language.own_node(), NODE)
        given = [
            Code(parameter.name, parameter.kind, node=node if parameter.kind is MOVE else None)
            for parameter in parameters
        ]
        return Translation(module, typing.cast(FunctionType, seam.DEFAULTS[name]), given, "default", result).named(name)
    meaning = seam.MEANINGS.get(name) or " ".join((inspect.getdoc(accessor) or "").split())
    with module.writing(Function(name, "asked", meaning, parameters=parameters, result=result)) as view:
        if isinstance(result, Record):
            module.record(result, "record", inspect.getdoc(returned) or "")
    return view


def _record(named_tuple: type) -> Record:
    hints = typing.get_type_hints(named_tuple)
    return Record(named_tuple.__name__, tuple((name, ANNOTATED[hint]) for name, hint in hints.items()))


def _updated(target: Code, value: Code) -> str:
    """`x = x + y` is spelt `x += y`."""
    start = f"{target.text} {value.operator} "
    if value.right and value.text == start + operand(value.right, value.operator, False) and value.kind is not BOOL:
        return f"{target.text} {value.operator}= {value.right.text};"
    return f"{target.text} = {value.text};"


class Translation(Expressions):
    """Of one function, for arguments like those given.

    Its parameters are not quite the original's: a move brings its node, `own` is taken apart, and what is not used
    is left out.
    """

    def __init__(
        self, module: Module, function: FunctionType, given: Sequence[Value], section: str, result: Kind = VOID
    ) -> None:
        super().__init__(module, source_of(function))
        if len(module.open) > MOST_CALLS_DEEP:
            raise self.source.refusal(self.line, "a function that calls itself")
        self.function = Function("", section, self.source.summary, result=result)
        self.fixed_result = result is not VOID
        self.set_names = names_set_in(self.source.tree)
        self.spellings: dict[str, str] = {}
        self.kinds: dict[str, Kind] = {}
        self.values: dict[str, Value] = {}  # the arguments that are not numbers
        self.parameters: list[tuple[Parameter, Origin]] = []
        with module.writing(self.function):
            try:
                self._take(given)
                self._translate()
            except Untranslatable as error:
                raise self.source.refusal(self.line, error) from None
        is_optional = section in ("helper", "term")
        for parameter, _ in self.parameters:
            parameter.is_used = mentions(self.function.lines, parameter.name)
        self.parameters = [
            (parameter, code)
            for parameter, code in self.parameters
            if parameter.is_used or not is_optional or parameter.kind in NUMBERS
        ]
        self.function.parameters = [parameter for parameter, _ in self.parameters]

    def named(self, name: str) -> Function:
        self.function.name = name
        return self.function

    def passed(self, given: Sequence[Value]) -> list[Code]:
        """The arguments of a call, for the function that is being written."""
        arguments = []
        for _, (at, part) in self.parameters:
            if isinstance(value := given[at], Own):
                arguments.append(value.get(part or ""))
            else:
                arguments.append(value.node if part and value.node else value)
        return arguments

    def _new_name(self, name: str) -> str:
        wanted = self.language.local_name(identifier(name).lower() if name != "_" else name)
        name = unique(wanted, self.module.names, self.spellings.values())
        self.module.local_names.add(name)
        self.spellings[f" {name}"] = name
        return name

    def _parameter(self, name: str, kind: Kind, origin: Origin) -> Code:
        kind = replace(kind, shape=(0, *kind.shape[1:])) if isinstance(kind, Array) else kind
        is_own_node = kind is NODE and self.function.section == "default"
        spelt = self.language.own_node() if is_own_node else self._new_name(name)
        self.parameters.append((Parameter(spelt, kind), origin))
        return Code(spelt, kind, home=spelt if isinstance(kind, Array) else "")

    def _take(self, given: Sequence[Value]) -> None:
        hints = self.source.function.__annotations__
        nodes = dict[str, Code]()
        for at, (name, value) in enumerate(zip(self.source.arguments, given, strict=True)):
            if isinstance(value, Own):
                self.values[name] = self._own(at, name, value)
            elif value.kind in NUMBERS:
                is_number = value.kind is BOOL and hints.get(name) is int
                is_bitboard = value.kind not in FLOATS and hints.get(name) == seam.Bitboard
                self.kinds[name] = BITS if is_bitboard else INT if is_number else value.kind
                self.spellings[name] = self._parameter(name, self.kinds[name], (at, None)).text
                self.parameters[-1][0].is_written = name in self.set_names
            else:
                if value.node and value.node.text not in nodes:
                    nodes[value.node.text] = self._parameter("node", NODE, (at, "node"))
                code = self._parameter(name, value.kind, (at, None))
                self.values[name] = replace(code, node=value.node and nodes[value.node.text])
                nodes[value.text] = code

    def _own(self, at: int, name: str, given: Own) -> Own:
        def declare(part: str | Record, kind: Kind) -> Code:
            return self._parameter(part if isinstance(part, str) else name, kind, (at, part))

        return given if self.function.section == "term" else PassedOwn(self.module, given, self.source, name, declare)

    def _translate(self) -> None:
        function = self.function
        body = self.source.tree.body
        arguments = dict(self.kinds)
        if rebound := set(self.values) & set(self.set_names):
            raise Untranslatable(f"the argument {rebound.pop()} is assigned to; use a new variable")
        self.spellings |= {
            name: self._new_name(name) for name in dict.fromkeys(self.set_names) if name not in arguments
        }
        uses = list(function.uses)
        settled = None
        while settled != (self.kinds, function.result):
            settled = (dict(self.kinds), function.result)
            function.uses = list(uses)
            self.declared, self.comments = set(arguments), dict(self.source.comments)
            function.lines = self._block(body, is_last=True)
        for parameter, _ in self.parameters:
            parameter.kind = next(
                (self.kinds[argument] for argument in arguments if self.spellings[argument] == parameter.name),
                parameter.kind,
            )
        if function.result is not VOID and not always_returns(body):
            raise Untranslatable("a function that does not return a value on every path")

    # What expressions need

    def local(self, name: str) -> Value | None:
        if name in self.kinds:
            return Code(self.spellings[name], self.kinds[name])
        if name in self.spellings:
            raise Untranslatable(f"{name} is read before it is set")
        return self.values.get(name)

    def write(self, place: Code) -> None:
        if not place.home:
            raise Untranslatable("a write to something other than a variable or the term's memory")
        if place.home == MEMORY:
            self.function.memory = Access.WRITES
        for parameter, _ in self.parameters:
            parameter.is_written |= parameter.name == place.home

    def view(self, owner: Code, name: str, arguments: Sequence[Code] | None) -> Code:
        accessors = views.Node if owner.kind is NODE else views.Move
        view = view_of(self.module, accessors, name)
        given = [*([owner.node] if owner.node else []), owner, *(arguments or ())]
        if isinstance(vars(accessors)[name], property) != (arguments is None) or len(given) != len(view.parameters):
            raise Untranslatable(f"{name} is given the wrong arguments")
        found = invocation(self.module, view, given)
        return replace(found, bits=31) if found.kind is INT and "key" not in name else found

    def helper(self, function: FunctionType, call: ast.Call) -> Code:
        try:
            bound = inspect.signature(function).bind(
                *call.args, **{str(keyword.arg): keyword.value for keyword in call.keywords}
            )
        except TypeError as error:
            raise Untranslatable(f"{function.__name__}: {error}") from None
        bound.apply_defaults()
        source_of(function)  # which refuses *args
        trees = [
            argument if isinstance(argument, ast.expr) else ast.copy_location(ast.Constant(argument), call)
            for argument in bound.arguments.values()
        ]
        given = list(map(self.value, trees))
        translation = _helper(self.module, function, given)
        made = translation.function
        arguments = translation.passed(given)
        for parameter, argument in zip(made.parameters, arguments, strict=True):
            if isinstance(parameter.kind, Array) and parameter.is_written:
                if call is not self.whole_value:  # languages differ in the order of an expression's parts
                    raise Untranslatable(f"{function.__name__} writes to memory, so its call needs a line of its own")
                self.write(argument)
        return invocation(self.module, made, arguments)

    # Statements

    def _block(self, block: Sequence[ast.stmt], is_last: bool = False) -> list[str]:
        outer = set(self.declared)
        lines = []
        for at, statement in enumerate(block):
            self.line = statement.lineno
            rest = block[at:]
            head = getattr(statement, "test", None) or getattr(statement, "iter", statement)
            for line in [line for line in self.comments if line <= (head.end_lineno or 0)]:
                lines += comment(self.comments.pop(line))
            new = [name for name in dict.fromkeys(names_set_in(statement)) if name not in self.declared]
            early = [
                name for name in new if not defines(statement, name) and not all(keeps_inside(it, name) for it in rest)
            ]
            self.declared |= set(early)
            self.whole_value = getattr(statement, "value", None) if not isinstance(statement, ast.AugAssign) else None
            translated = list(self._statement(statement, rest, is_last and at == len(block) - 1))
            for name in early:
                if self.kinds[name] not in NUMBERS:
                    raise Untranslatable(f"{name} is set in a block and read outside it, and is not a number")
                lines += self.language.early_declaration(self.spellings[name], self.kinds[name])
            lines += translated
        self.declared = outer
        return lines

    def _statement(self, statement: ast.stmt, rest: Sequence[ast.stmt], is_last: bool) -> Iterator[str]:
        language = self.language
        match statement:
            case ast.Assign([ast.Subscript() as target], ast.Subscript() as cell):
                yield self._assignment(target, self.place(cell), rest)
            case ast.Assign([target], value):
                yield self._assignment(target, self.code(value), rest)
            case ast.AugAssign(target, operator, value) if type(operator) in OPERATORS:
                result = self.arithmetic.binary(self.code(target), OPERATORS[type(operator)], self.code(value))
                yield self._assignment(target, result, rest)
            case ast.If(test, [ast.Raise()], []):
                yield language.assertion(self.test(test, negated=True))
            case ast.Assert(test):
                yield language.assertion(self.test(test))
            case ast.If():
                yield from self._branches(statement, is_last)
            case ast.While(test, body, []):
                yield from [language.opening("while", self.test(test)), *indented(self._block(body)), "}"]
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), [_, *_] as limits, []), body, []):
                yield from self._counting(name, limits, body)
            case ast.Break() | ast.Continue():
                yield f"{ast.unparse(statement)};"
            case ast.Return(None | ast.Constant(None)):
                yield from [] if is_last else ["return;"]
            case ast.Return(ast.expr() as value):
                yield self._return(self.code(value), is_last)
            case ast.Expr(ast.Call(ast.Attribute(array, "fill"), [value], [])):
                yield from self._filling(self.code(array), self.code(value))
            case ast.Expr(ast.Call() as call):
                yield f"{self.code(call).text};"
            case _:
                raise unknown(statement)

    def _assignment(self, target: ast.expr, value: Code, rest: Sequence[ast.stmt]) -> str:
        convert = self.arithmetic.convert
        if not isinstance(target, ast.Name):
            self.write(place := self.place(target))
            return _updated(place, convert(value, place.kind))
        if isinstance(value.kind, Array) or value.kind in (MOVE, VOID):
            raise Untranslatable(
                f"{target.id} is set to something other than a number, a node, or a record such as node.stored"
            )
        name = target.id
        kind = self.kinds[name] = joined(self.kinds.get(name, VOID), value.kind)
        if name in self.declared:
            return _updated(Code(self.spellings[name], kind), convert(value, kind))
        self.declared.add(name)
        return self.language.declaration(
            self.spellings[name], convert(value, kind), names_set_in(*rest).count(name) > 1
        )

    def _return(self, value: Code, is_last: bool) -> str:
        if value.kind not in NUMBERS:
            raise Untranslatable("a result that is not a number")
        if not self.fixed_result:  # a term's value is a signed number, whatever it was worked out from
            is_score = self.function.section == "term" and value.kind is BITS
            self.function.result = joined(self.function.result, INT if is_score else value.kind)
        return self.language.returning(self.arithmetic.convert(value, self.function.result), is_last)

    def _branches(self, statement: ast.If, is_last: bool) -> Iterator[str]:
        yield self.language.opening("if", self.test(statement.test))
        yield from indented(self._block(statement.body, is_last))
        match statement.orelse:
            case []:
                yield "}"
            case [ast.If(_, body) as other] if not any(isinstance(it, ast.Raise) for it in body):
                first, *others = self._branches(other, is_last)
                yield from [f"}} else {first}", *others]
            case otherwise:
                yield from ["} else {", *indented(self._block(otherwise, is_last)), "}"]

    def _counting(self, name: str, limits: Sequence[ast.expr], body: Sequence[ast.stmt]) -> Iterator[str]:
        if name in self.declared or name in names_set_in(*body):
            raise Untranslatable(f"the loop's counter {name} is also set, or is used outside the loop")
        codes = [self.arithmetic.convert(self.code(limit), INT) for limit in limits]
        start, stop, step = [*[self.arithmetic.numeral(0)] * (len(codes) == 1), *codes, self.arithmetic.numeral(1)][:3]
        if not step.value:
            raise Untranslatable("a range whose step is not a constant")
        last = limits[min(1, len(limits) - 1)]
        may_change = {*names_in(last)} & {*names_set_in(*body)} or "[" in stop.text
        if stop.value is None and may_change:  # a range is worked out once
            key = f"end of line {last.lineno}"
            end = self.spellings[key] = self.spellings.get(key) or self._new_name("end")
            yield self.language.declaration(end, stop, changes=False)
            stop = Code(end, INT)
        self.kinds[name] = joined(self.kinds.get(name, INT), INT)
        if self.kinds[name] is not INT:
            raise Untranslatable(f"the loop's counter {name} has another type elsewhere")
        yield self.language.counting(self.spellings[name], start, stop, int(step.value))
        self.declared.add(name)
        yield from [*indented(self._block(body)), "}"]
        self.declared.remove(name)

    def _filling(self, array: Code, value: Code) -> list[str]:
        if not isinstance(array.kind, Array):
            raise Untranslatable("`fill` on something that is not an array")
        self.write(array)
        return self.language.filling(array, self.arithmetic.convert(value, array.kind.cell))


def _helper(module: Module, function: FunctionType, given: Sequence[Value]) -> Translation:
    """Terms share a helper wherever it comes out the same for them."""
    texts = [getattr(value, "text", None) for value in given]
    likeness = [
        value if isinstance(value, Own) else (value.kind, [value.node and value.node.text == text for text in texts])
        for value in given
    ]
    known: list[tuple[object, Translation]] = module.helpers.setdefault(function, [])
    for earlier, translation in known:
        if earlier == likeness:
            return translation
    translation = Translation(module, function, given, "helper")
    made = translation.function
    same = [
        it.function for _, it in known if (it.function.parameters, it.function.lines) == (made.parameters, made.lines)
    ]
    # Several built-in terms have a private helper of the same name.
    is_private = function.__name__[0] == "_" and function.__module__.startswith("workbench.")
    name = identifier(f"{function.__module__.rpartition('.')[2] * is_private} {function.__name__}").lower()
    translation.function = same[0] if same else module.add(translation.named(module.name(name)))
    known.append((likeness, translation))
    return translation
