"""From text to steps. There are no branches, so every mistake shows before anything is run."""

import math
import re
from collections.abc import Callable, Iterator
from typing import Final, NamedTuple

import numpy as np

from railsim.content.diagnostics import FileError, nearest
from railsim.content.terrain.noise.functions import FUNCTIONS, MOST_OCTAVES, Type, apply
from railsim.i18n import translate
from railsim.world_coords import Floats

LONGEST_TEXT: Final = 65_536
DEEPEST: Final = 64
MOST_STEPS: Final = 1000
MOST_OCTAVES_IN_ALL: Final = 128
PLACE, NUMBER = "place", "number"
_TOKEN: Final = re.compile(
    r"(?P<gap>\s+|(?://|\#)[^\n]*)"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<name>[^\W\d]\w*)"
    r"|(?P<sign>[-+*/(),;=])"
    r"|(?P<stray>.)"
)


class Step(NamedTuple):
    """`operands` are earlier steps. `value` is known if it depends on neither place nor seed."""

    operation: str
    operands: tuple[int, ...]
    type: Type
    is_constant: bool
    value: Floats | None = None


class _Token(NamedTuple):
    kind: str
    text: str
    offset: int


class Parser:
    """`steps` end up holding the whole program, and `result` is the one that gives the height."""

    def __init__(self, text: str, file: str) -> None:
        self._text, self._file = text, file
        if len(text) > LONGEST_TEXT:
            raise FileError(file, translate("noise-too-long", count=LONGEST_TEXT))
        self._tokens, self._next = list(self._scan()), 0
        self._depth = self._octaves = 0
        self.steps = [Step(PLACE, (), Type.Vec2, is_constant=False)]
        self._variables = {"x": 0}
        self.result = self._program()

    def _scan(self) -> Iterator[_Token]:
        end = 0
        for match in _TOKEN.finditer(self._text):
            token = _Token(match.lastgroup or "", match[0], match.start())
            if token.kind == "stray":
                raise self._error(token, translate("noise-stray", text=token.text))
            if token.kind != "gap":
                end = match.end()
                yield token
        yield _Token("end", "", end)

    def _error(self, token: _Token, message: str) -> FileError:
        line = self._text.count("\n", 0, token.offset) + 1
        column = token.offset - self._text.rfind("\n", 0, token.offset)
        return FileError(self._file, message, line, column)

    @property
    def _token(self) -> _Token:
        return self._tokens[self._next]

    def _take(self, *signs: str) -> _Token | None:
        token = self._token
        if token.kind != "sign" or token.text not in signs:
            return None
        self._next += 1
        return token

    def _expected(self, wanted: str) -> FileError:
        token = self._token
        found = f"`{token.text[:40]}`" if token.text else translate("noise-the-end")
        return self._error(token, translate("noise-expected", wanted=wanted, found=found))

    def _expect(self, sign: str) -> None:
        if not self._take(sign):
            raise self._expected(f"`{sign}`")

    def _program(self) -> int:
        while self._token.kind == "name" and self._tokens[self._next + 1].text == "=":
            name = self._token.text
            self._next += 2
            self._variables[name] = self._sum()
            self._expect(";")
        first, result = self._token, self._sum()
        self._take(";")
        if self._token.kind != "end":
            raise self._expected(translate("noise-the-end"))
        if self.steps[result].type != Type.Scalar:
            raise self._error(first, translate("noise-result-is-a-vector"))
        return result

    def _sum(self) -> int:
        return self._chain(self._product, "+", "-")

    def _product(self) -> int:
        return self._chain(self._factor, "*", "/")

    def _chain(self, part: Callable[[], int], *signs: str) -> int:
        left = part()
        while sign := self._take(*signs):
            operands = left, part()
            is_vector = any(self.steps[each].type == Type.Vec2 for each in operands)
            left = self._add(sign, sign.text, operands, Type.Vec2 if is_vector else Type.Scalar)
        return left

    def _factor(self) -> int:
        token, self._depth = self._token, self._depth + 1
        if self._depth > DEEPEST:
            raise self._error(token, translate("noise-too-deep", count=DEEPEST))
        if self._take("-"):
            operand = self._factor()
            result = self._add(token, "negate", (operand,), self.steps[operand].type)
        elif self._take("("):
            result = self._sum()
            self._expect(")")
        elif token.kind == "number":
            self._next += 1
            number = Step(NUMBER, (), Type.Scalar, True, np.array([[float(token.text)]]))
            result = self._append(token, number)
        elif token.kind == "name":
            self._next += 1
            result = self._call(token) if self._take("(") else self._variable(token)
        else:
            raise self._expected(translate("noise-a-value"))
        self._depth -= 1
        return result

    def _unknown(self, token: _Token, message: str, known: list[str]) -> FileError:
        for name in nearest(token.text, known):
            message += translate("noise-did-you-mean", name=name)
        return self._error(token, message)

    def _variable(self, token: _Token) -> int:
        if token.text not in self._variables:
            message = translate("noise-unknown-variable", name=token.text[:40])
            raise self._unknown(token, message, list(self._variables))
        return self._variables[token.text]

    def _call(self, token: _Token) -> int:
        name = token.text
        if (function := FUNCTIONS.get(name)) is None:
            message = translate("noise-unknown-function", name=name[:40])
            raise self._unknown(token, message, list(FUNCTIONS))
        arguments: list[tuple[_Token, int]] = []
        while not self._take(")"):
            arguments.append((self._token, self._sum()))
            if self._token.text != ")" and not self._take(","):
                raise self._expected("`)`")
        parameters = function.parameters
        if len(arguments) != len(parameters):
            usage = f"{name}({', '.join(parameters)})"
            raise self._error(
                token, translate("noise-arguments", usage=usage, count=len(arguments))
            )
        for (at, step), (parameter, wanted) in zip(arguments, parameters.items(), strict=True):
            if (found := self.steps[step].type) != wanted:
                words = {"parameter": parameter, "wanted": wanted.name, "found": found.name}
                raise self._error(at, translate("noise-wrong-type", name=name, **words))
        if function.is_noise:
            self._count_octaves(*arguments[1])
        return self._add(token, name, tuple(step for _, step in arguments), function.result)

    def _count_octaves(self, token: _Token, index: int) -> None:
        step = self.steps[index]
        if not step.is_constant:
            raise self._error(token, translate("noise-octaves-vary"))
        # A count that is itself noise is known only with the seed, and is then kept in range.
        count = MOST_OCTAVES if step.value is None else math.trunc(step.value[0, 0])
        if not 0 <= count <= MOST_OCTAVES:
            raise self._error(token, translate("noise-octaves-range", count=MOST_OCTAVES))
        self._octaves += count
        if self._octaves > MOST_OCTAVES_IN_ALL:
            raise self._error(token, translate("noise-too-many-octaves", count=MOST_OCTAVES_IN_ALL))

    def _add(self, token: _Token, operation: str, operands: tuple[int, ...], result: Type) -> int:
        steps = [self.steps[each] for each in operands]
        values = [step.value for step in steps if step.value is not None]
        is_noise = operation in FUNCTIONS and FUNCTIONS[operation].is_noise
        value = apply(operation, values, 0) if len(values) == len(steps) and not is_noise else None
        is_constant = all(step.is_constant for step in steps)
        return self._append(token, Step(operation, operands, result, is_constant, value))

    def _append(self, token: _Token, step: Step) -> int:
        if step.value is not None and not np.isfinite(step.value).all():
            raise self._error(token, translate("noise-not-finite"))
        if len(self.steps) >= MOST_STEPS:
            raise self._error(token, translate("noise-too-many-steps", count=MOST_STEPS))
        self.steps.append(step)
        return len(self.steps) - 1
