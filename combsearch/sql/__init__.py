"""Run a comprehension over tables of records as an SQLite query."""

from combsearch.sql.query import to_sql

__all__ = ["to_sql"]
