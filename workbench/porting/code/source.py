"""A Python function's source, brought into the few forms that the translator knows."""

import ast
import builtins
import contextlib
import functools
import inspect
import io
import linecache
import re
import textwrap
import tokenize
from collections.abc import Iterable, Sequence
from types import FunctionType

from workbench.errors import InputError


def names_in(*trees: ast.AST) -> list[str]:
    return [node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)]


def names_set_in(*trees: ast.AST) -> list[str]:
    """Once for each time that it is set."""
    nodes = (node for tree in trees for node in ast.walk(tree))
    return [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]


def defines(statement: ast.stmt, name: str) -> bool:
    match statement:
        case ast.Assign([ast.Name(target)], value):
            return target == name and name not in names_in(value)
    return False


def keeps_inside(statement: ast.stmt, name: str) -> bool:
    """Whether each block within a statement can have a variable of this name to itself."""
    match statement:
        case ast.For(ast.Name(target), head) if target == name:
            return name not in names_in(head)
        case ast.If(head, body, otherwise) | ast.While(head, body, otherwise) | ast.For(_, head, body, otherwise):
            blocks = [[it for it in block if name in names_in(it)] for block in (body, otherwise)]
            return name not in names_in(head) and all(
                all(keeps_inside(it, name) for it in block) or defines(block[0], name) for block in blocks
            )
    return name not in names_in(statement)


def always_returns(block: Sequence[ast.stmt]) -> bool:
    match block[-1:]:
        case [ast.If(_, body, otherwise)]:
            return always_returns(body) and always_returns(otherwise)
        case [ast.While(ast.Constant(True)) as loop]:
            return not any(isinstance(node, ast.Break) for node in ast.walk(loop))
    return bool(block) and isinstance(block[-1], ast.Return)


def _assignment(target: ast.expr, value: ast.expr, like: ast.stmt) -> ast.stmt:
    return ast.fix_missing_locations(ast.copy_location(ast.Assign([target], value), like))


class _Simplifier(ast.NodeTransformer):
    """Leaves no assignment with more than one target, and no variable that holds a tuple."""

    def __init__(self, tree: ast.FunctionDef) -> None:
        self.taken = set(names_in(tree))
        self.set = names_set_in(tree)
        self.tuples: dict[str, list[str]] = {}

    def _new(self, name: str) -> str:
        while name in self.taken:
            name += "_"
        self.taken.add(name)
        return name

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id not in self.tuples:
            return node
        items: list[ast.expr] = [ast.Name(name, ast.Load()) for name in self.tuples[node.id]]
        return ast.fix_missing_locations(ast.copy_location(ast.Tuple(items, ast.Load()), node))

    def visit_Pass(self, _node: ast.Pass) -> None:
        return None

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Sequence[ast.AST]:
        return self.visit_Assign(ast.copy_location(ast.Assign([node.target], node.value), node)) if node.value else []

    def visit_Assign(self, node: ast.Assign) -> Sequence[ast.AST]:
        self.generic_visit(node)
        match node:
            case ast.Assign([ast.Name(name)], ast.Tuple(values)) if self.set.count(name) == 1:
                parts = [self._new(f"{name}_{getattr(value, 'attr', at)}") for at, value in enumerate(values)]
                self.tuples[name] = parts
                return self._in_turn([ast.Name(part, ast.Store()) for part in parts], values, node)
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                return self._in_turn(targets, values, node)
            case ast.Assign([ast.Name(name) as first, *others], value) if others:
                copies = [_assignment(other, ast.Name(name, ast.Load()), node) for other in others]
                return [_assignment(first, value, node), *copies]
        return [node]

    def _in_turn(self, targets: list[ast.expr], values: list[ast.expr], like: ast.stmt) -> list[ast.stmt]:
        """Through new variables, if a later value could see an earlier target."""
        if not any({*names_in(target)} & {*names_in(*values[at + 1 :])} for at, target in enumerate(targets)):
            return [_assignment(target, value, like) for target, value in zip(targets, values, strict=True)]
        news = [self._new(f"new_{getattr(target, 'id', 'cell')}") for target in targets]
        return [
            *(_assignment(ast.Name(new, ast.Store()), value, like) for new, value in zip(news, values, strict=True)),
            *(_assignment(target, ast.Name(new, ast.Load()), like) for new, target in zip(news, targets, strict=True)),
        ]

    def visit_If(self, node: ast.If) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.If(test, [ast.Assign([ast.Name(one) as name], this)], [ast.Assign([ast.Name(other)], that)]) if (
                one == other
            ):
                return _assignment(name, ast.IfExp(test, this, that), node)
        return node


class Source:
    def __init__(self, function: FunctionType) -> None:
        self.function = function
        self.file = function.__code__.co_filename
        self.line = function.__code__.co_firstlineno
        try:
            text = textwrap.dedent(inspect.getsource(function))
            tree = ast.increment_lineno(ast.parse(text), self.line - 1).body[0]
        except (OSError, SyntaxError):
            raise self.refusal(self.line, f"the source of {function.__name__} cannot be read") from None
        if not isinstance(tree, ast.FunctionDef) or tree.args.vararg or tree.args.kwarg:
            raise self.refusal(self.line, "a function that is not a `def` with a fixed list of arguments")
        self.tree = _Simplifier(tree).visit(tree)
        self.arguments = list(inspect.signature(function).parameters)
        self.summary = " ".join((inspect.getdoc(function) or "").split())
        tokens = tokenize.generate_tokens(io.StringIO(text).readline)
        self.comments = {
            self.line - 1 + token.start[0]: token.string.lstrip("# ")
            for token in tokens
            if token.type == tokenize.COMMENT and not re.match(r"#\s*(type|noqa|fmt)\b", token.string)
        }

    def refusal(self, line: int, what: object) -> InputError:
        return InputError(f"{self.file}:{line}: cannot be exported: {what}")

    def outer(self, name: str) -> object:
        """The value of a name that is not local. Raises KeyError."""
        cells = dict(zip(self.function.__code__.co_freevars, self.function.__closure__ or (), strict=True))
        with contextlib.suppress(KeyError):
            return cells[name].cell_contents if name in cells else self.function.__globals__[name]
        return vars(builtins)[name]

    def note(self, name: str) -> str:
        """The comment on the line that sets a constant."""
        lines: Iterable[str] = linecache.getlines(self.file)
        return next((found[1] for line in lines if (found := re.match(rf"{name} = [^#]*  # (.*)", line))), "")

    def attributes_of(self, name: str) -> set[str]:
        nodes = (node for node in ast.walk(self.tree) if isinstance(node, ast.Attribute))
        return {node.attr for node in nodes if isinstance(node.value, ast.Name) and node.value.id == name}


source_of = functools.lru_cache(maxsize=256)(Source)
