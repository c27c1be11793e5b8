"""Finds the faults of puzzles, a group at a time and with array operations."""

from ...model.puzzles import Puzzles
from ...model.rules import Rules
from .bends import BentProofreading
from .faults import Proofreading


def proofreading(group: Puzzles, rules: Rules, engine: str, origin: int = 0) -> Proofreading:
    return (BentProofreading if rules.bend else Proofreading)(group, rules, engine, origin)
