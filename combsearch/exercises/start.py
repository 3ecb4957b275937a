"""Notebook 00: one small exercise and one quiz, to learn the tools."""

from itertools import product

from combsearch.exercises.checker import Exercise, Mistake, Quiz, Right, Wrong

SQUARES = Exercise(
    starter='''
        def my_squares(n):
            """How many squares has an n-by-n board?"""
            ...
    ''',
    answer='''
        def my_squares(n):
            """How many squares has an n-by-n board?"""
            return n * n
    ''',
    reasoning="There are n rows, and each has n squares. `n ** 2` says the same.",
    hints=[
        "A 3-by-3 board has 3 rows of 3 squares. How did you get 9 from that?",
        "Replace the `...` with a line that starts with `return`, indented as the `...` is.",
        "Python multiplies with `*`. Return n times n.",
    ],
    oracle=lambda n: len(list(product(range(n), range(n)))),
    cases=[(1,), (2,), (3,), (4,), (8,)],
    more_cases=[(n,) for n in range(20)],
    mistakes=[
        Mistake("You double n. The board has n rows of n squares each.", like=lambda n: 2 * n),
        Mistake("In Python `^` is not a power. Write `n ** 2`, or `n * n`.", like=lambda n: n ^ 2),
        Mistake("That is one row. The board has n of them.", like=lambda n: n),
    ],
)

FOUR_QUEENS = Quiz(
    name="four_queens",
    question="""
        Put one queen in each row of a 4-by-4 board, and do not worry yet whether they attack
        one another. How many different boards can you make?
    """,
    options=[
        Wrong("16", "That adds the choices: 4 + 4 + 4 + 4. But each goes with all the others."),
        Wrong("24", "That is 4 × 3 × 2 × 1, which forbids two queens in a column. We allow it."),
        Right(
            "256",
            """Each row has 4 choices, whatever the others hold: 4 × 4 × 4 × 4. Choices multiply,
            so trying every board soon takes too long. This course is about trying fewer.""",
        ),
        Wrong("1,820", "That counts any 4 of the 16 squares, even with two queens in one row."),
    ],
    proof=lambda: len(list(product(range(4), repeat=4))),
)
