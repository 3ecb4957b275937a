"""`python -m combsearch`, for when the command is not on PATH."""

import sys

from combsearch.cli import main

if __name__ == "__main__":
    sys.exit(main())
