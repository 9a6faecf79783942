"""Regular expressions for text that job owners control."""

from collections.abc import Callable
from functools import cache

from pydantic_core import SchemaError, SchemaValidator, core_schema


@cache
def searcher(pattern: str) -> Callable[[str], bool]:
    """Return a test for whether `pattern` occurs in a text, in any letter case.

    This borrows pydantic's Rust engine, which takes linear time. With `re`, an owner could write a hold reason
    that makes a site's careless pattern backtrack for hours.
    """
    try:
        schema = core_schema.str_schema(pattern=f"(?i){pattern}", regex_engine="rust-regex")
        return SchemaValidator(schema).isinstance_python
    except SchemaError as error:
        raise ValueError(f"bad regular expression: {str(error).rpartition('error: ')[2]}") from None
