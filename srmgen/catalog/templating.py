"""The only factory of jinja2 environments: kinds, layouts and reports share its settings and its sandbox."""

from collections.abc import MutableMapping
from typing import Any

from jinja2 import (
    BaseLoader,
    Environment,
    FileSystemBytecodeCache,
    FileSystemLoader,
    StrictUndefined,
    TemplateError,
)
from jinja2.sandbox import SandboxedEnvironment

from srmgen.catalog.registry import KindRegistry

# What loading or rendering a user's layout can raise. A UnicodeDecodeError is a ValueError.
TEMPLATE_ERRORS = (TemplateError, TypeError, ValueError, ArithmeticError, RecursionError)
_NUMERIC_PACKAGES = frozenset({"sympy", "numpy", "mpmath"})


class _Environment(Environment):
    """An environment whose `globals` must be complete before a template is loaded."""

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        return {**self.globals, **(d or {})}  # Every rendering copies it, which is slow for a ChainMap.


class _Sandbox(_Environment, SandboxedEnvironment):
    """jinja2's sandbox, which also withholds the methods of sympy, numpy and mpmath objects.

    Those are public, so jinja2 allows them, but sympy's evaluate a string argument as Python
    and numpy's write files.
    """

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        if callable(value) and type(obj).__module__.partition(".")[0] in _NUMERIC_PACKAGES:
            return False
        return super().is_safe_attribute(obj, attr, value)


def create_environment(loader: BaseLoader, registry: KindRegistry, **options: Any) -> Environment:
    """Return an environment on `loader`, sandboxed if `registry` has a `templates_directory`.

    The delimiters avoid TeX's braces. `options` are passed to `jinja2.Environment`.
    """
    environment_class: type[Environment] = _Environment
    if registry.templates_directory:
        environment_class = _Sandbox  # only --kinds may run user code
    else:
        options["bytecode_cache"] = FileSystemBytecodeCache(pattern="srmgen-%s.cache")
    return environment_class(
        *("<%", "%>", "<<", ">>", "<#", "#>"),
        loader=loader,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        **options,
    )


def create_layout_environment(registry: KindRegistry, **options: Any) -> Environment:
    """Return an environment that loads from the `layouts` directories of `registry`."""
    directories = [directory / "layouts" for directory in registry.template_directories]
    return create_environment(FileSystemLoader(directories, "utf-8-sig"), registry, **options)
