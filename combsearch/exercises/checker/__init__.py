"""The checker: run a student's function, compare it with an oracle, and name the mistake."""

from combsearch.exercises.checker.format import Arg, Exercise, Mistake, Quiz, Right, Wrong

__all__ = ["Arg", "Exercise", "Mistake", "Quiz", "Right", "Wrong"]
