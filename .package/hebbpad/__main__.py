"""`python -m hebbpad` runs the program."""

import sys

from hebbpad.app.cli import main

if __name__ == "__main__":
    sys.exit(main())
