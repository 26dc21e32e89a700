"""Kinds of column that many tables have."""

from typing import Any

from sqlalchemy import BigInteger
from sqlmodel import Field


def big(**kwargs: Any) -> Any:
    """SQLModel's `int` is 32 bits on PostgreSQL."""
    return Field(sa_type=BigInteger, **kwargs)


def given(**kwargs: Any) -> Any:
    """A key that comes from the log, not from the database."""
    return Field(primary_key=True, sa_column_kwargs={"autoincrement": False}, **kwargs)
