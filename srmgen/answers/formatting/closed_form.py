"""TeX for an irrational key such as sqrt(10)/5. The expression is parsed, never executed."""

import ast
import re
from functools import lru_cache

_MAX_EXPRESSION_LENGTH = 30  # characters; a longer expression is printed as a decimal
_TEX_BY_CONSTANT = frozendict({"E": "e", "e": "e", "pi": r"\pi "})
_TEX_BY_FUNCTION = frozendict(
    {
        "sqrt": r"\sqrt{%s}",
        "exp": "e^{%s}",
        "log": r"\ln(%s)",
        "ln": r"\ln(%s)",
        "Abs": r"\lvert %s \rvert ",
        "abs": r"\lvert %s \rvert ",
    }
)


def _format_factor_tex(node: ast.expr) -> str:
    is_sum = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)
    return rf"\left({_format_node_tex(node)}\right)" if is_sum else _format_node_tex(node)


def _format_node_tex(node: ast.expr, *, inline: bool = False) -> str:
    match node:
        case ast.Constant(value=int(value)):
            return str(value)
        case ast.Name(id=name) if name in _TEX_BY_CONSTANT:
            return _TEX_BY_CONSTANT[name]
        case ast.Call(func=ast.Name(id=name), args=[argument]) if name in _TEX_BY_FUNCTION:
            return _TEX_BY_FUNCTION[name] % _format_node_tex(argument, inline=name != "sqrt")
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return f"-{_format_factor_tex(operand)}"
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            # In an interval, "+ -" would be parsed as a plus-or-minus sign.
            return f"{_format_node_tex(left)} + {_format_node_tex(right)}".replace(" + -", " - ")
        case ast.BinOp(left=left, op=ast.Sub(), right=right):
            return f"{_format_node_tex(left)} - {_format_factor_tex(right)}"
        case ast.BinOp(left=left, op=ast.Mult(), right=right):
            right_tex = _format_factor_tex(right)
            needs_dot = (
                right_tex[0].isdigit()
                or right_tex.startswith(("-", r"\frac"))
                or _format_node_tex(left).endswith("e")
            )
            return _format_factor_tex(left) + (r" \cdot " if needs_dot else "") + right_tex
        case ast.BinOp(left=left, op=ast.Div(), right=right):
            if inline and isinstance(right, ast.Constant):
                return f"{_format_factor_tex(left)}/{_format_node_tex(right)}"
            numerator = _format_factor_tex(left) if _format_node_tex(left).startswith("-") else ""
            if numerator.startswith("-"):
                return rf"-\frac{{{numerator[1:]}}}{{{_format_node_tex(right)}}}"
            return rf"\frac{{{_format_node_tex(left)}}}{{{_format_node_tex(right)}}}"
        case ast.BinOp(left=left, op=ast.Pow(), right=right):
            base = (
                _format_node_tex(left)
                if isinstance(left, ast.Constant | ast.Name)
                else rf"\left({_format_node_tex(left)}\right)"
            )
            return f"{base}^{{{_format_node_tex(right, inline=True)}}}"
    raise ValueError(f"node has no closed-form TeX; got {ast.dump(node)}")


@lru_cache(maxsize=1024)
def format_closed_form_tex(text: str) -> str | None:
    """Return the expression `text` as TeX; None if it is a decimal, too long or unsupported."""
    if len(text) > _MAX_EXPRESSION_LENGTH or re.search(r"\.|/\d{4}|\*\*\(.*\*\*", text):
        return None
    try:
        return _format_node_tex(ast.parse(text.replace("^", "**"), mode="eval").body).strip()
    except SyntaxError, ValueError:
        return None
