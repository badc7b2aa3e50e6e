"""One Parquet type for a column of cells. Where no type holds them all exactly, it is text."""

from datetime import date, datetime, time, timedelta
from typing import Any, TypeAlias

Kind: TypeAlias = "str | list[Kind] | dict[str, Kind] | None"
"""A name, [the kind of a list's items], an object's kind for each key, or None while there were only gaps."""

MIXED = "mixed"
_SIMPLE = {str: "string", bool: "bool", float: "double", bytes: "binary", date: "date32", timedelta: "duration[us]"}
_ZONELESS = {datetime: "timestamp[us]", time: "time64[us]"}
_SHORT = "an integer that a double holds too"
_WIDER = {frozenset(pair): pair[1] for pair in [(_SHORT, "int64"), (_SHORT, "double"), ("date32", "timestamp[us]")]}
# An object with more keys is a map of names, and would need memory and a Parquet column for each.
_MOST_KEYS = 200
_DEEPEST = 20


def widened(kind: Kind, cell: object, depth: int = 0) -> Kind:
    """The kind that holds this cell as well."""
    if cell is None:
        return kind
    if kind == MIXED or depth > _DEEPEST:
        return MIXED
    if isinstance(cell, list) and isinstance(kind, list | None):
        inner = kind[0] if kind else None
        for item in cell:
            inner = widened(inner, item, depth + 1)
        return MIXED if inner == MIXED else [inner]
    if isinstance(cell, dict) and isinstance(kind, dict | None):
        known = kind or {}
        fields = known | {key: widened(known.get(key), item, depth + 1) for key, item in cell.items()}
        return MIXED if MIXED in fields.values() or len(fields) > _MOST_KEYS else fields
    name = _name(cell)
    if kind is None or kind == name:
        return name
    return _WIDER.get(frozenset((kind, name)), MIXED) if isinstance(kind, str) else MIXED


def _name(cell: Any) -> str:
    if type(cell) is int:
        return _SHORT if abs(cell) <= 2**53 else "int64" if abs(cell) < 2**63 else MIXED
    if type(cell) in _ZONELESS and cell.tzinfo is None:
        return _ZONELESS[type(cell)]
    return _SIMPLE.get(type(cell), MIXED)


def arrow_type(kind: Kind, arrow: Any) -> Any:
    """None where the column has to be text. That includes objects with no keys, which Parquet cannot store."""
    if isinstance(kind, list):
        inner = arrow_type(kind[0], arrow)
        return None if inner is None else arrow.list_(inner)
    if isinstance(kind, dict):
        fields = {key: arrow_type(inner, arrow) for key, inner in kind.items()}
        return arrow.struct(fields) if fields and None not in fields.values() else None
    return None if kind == MIXED else arrow.type_for_alias("int64" if kind == _SHORT else kind or "string")
