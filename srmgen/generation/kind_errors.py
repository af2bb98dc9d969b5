"""Reporting an exception from a kind or its template as an error with the kind's id, file and line."""

from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from traceback import walk_tb

from srmgen.errors import DrawError, SrmgenError
from srmgen.kinds.core.kind import Kind
from srmgen.sampling.random import SampleRejectedError


class AttemptsExhaustedError(SampleRejectedError):
    """Every attempt to draw a problem was rejected."""


@contextmanager
def attribute_errors_to_kind(kind_id: str) -> Iterator[None]:
    """Set the `kind_id` attribute of any `SrmgenError` that the block raises."""
    try:
        yield
    except SrmgenError as error:
        error.kind_id = kind_id
        raise


def translate_kind_errors(kind_class: type[Kind], summary: str) -> AbstractContextManager[None]:
    """Raise `DrawError`, with a message that starts with `summary`, for an exception from `kind_class`."""
    module_names = {base.__module__ for base in kind_class.__mro__ if base not in Kind.__mro__}
    return translate_errors(module_names, summary)


@contextmanager
def translate_errors(module_names: Collection[str], summary: str) -> Iterator[None]:
    """Raise `DrawError`, starting with `summary`, for an exception from a template or `module_names`."""
    try:
        yield
    except SrmgenError:
        raise
    except SampleRejectedError as error:
        is_exhausted = isinstance(error, AttemptsExhaustedError)
        raise DrawError(f"{summary}: {error}.", reason=f"{error}.", is_exhausted=is_exhausted) from error
    except Exception as error:  # A kind may be a user's code, which can raise anything.
        reason = f"{type(error).__name__}: {error} ({_locate_error(error, module_names)})."
        raise DrawError(f"{summary}: {reason}", reason=reason) from error


def _locate_error(error: Exception, module_names: Collection[str]) -> str:
    """Return the innermost line of `error` in a template or one of `module_names`, or else of any file."""
    locations, kind_locations = [], []
    for frame, line_number in walk_tb(error.__traceback__):
        # jinja2 marks the globals of a compiled template, and of a frame that it has mapped to the source.
        if template := frame.f_globals.get("__jinja_template__"):
            line_number = template.get_corresponding_lineno(line_number)
        is_template = template or "__jinja_exception__" in frame.f_globals
        locations.append(f"{Path(frame.f_code.co_filename).name}, line {line_number}")
        if is_template or frame.f_globals.get("__name__") in module_names:
            kind_locations.append(locations[-1])
    return (kind_locations or locations)[-1]
