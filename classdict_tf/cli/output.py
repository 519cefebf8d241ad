"""Standard output, in UTF-8 whatever the locale."""

import sys
from collections.abc import Iterable


def write_lines(lines: Iterable[str]) -> None:
    sys.stdout.buffer.writelines(f"{line}\n".encode(errors="replace") for line in lines)
    sys.stdout.buffer.flush()
