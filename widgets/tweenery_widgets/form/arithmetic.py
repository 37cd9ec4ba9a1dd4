"""Sums typed into a number field."""

import ast
import operator
from collections.abc import Callable
from typing import Any

_OPERATIONS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}


def calculate(text: str) -> float:
    """A number with a decimal point or comma, or numbers with + - * / and brackets. Else ValueError."""
    plain = text.strip().replace(",", ".").replace("\N{MINUS SIGN}", "-")
    try:
        return float(plain)
    except ValueError:
        try:
            return _value(ast.parse(plain, mode="eval").body)
        except (SyntaxError, ArithmeticError, RecursionError, MemoryError) as error:
            raise ValueError(text) from error


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=int() | float() as number):
            return float(number)
        case ast.BinOp() if type(node.op) in _OPERATIONS:
            return float(_OPERATIONS[type(node.op)](_value(node.left), _value(node.right)))
        case ast.UnaryOp() if type(node.op) in _OPERATIONS:
            return float(_OPERATIONS[type(node.op)](_value(node.operand)))
    raise ValueError(ast.unparse(node))
