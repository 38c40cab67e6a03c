"""Turns SVG into PNG. As a script it does so from standard input, at the width that it is given."""

import os
import sys


def render(svg: str, width: int) -> bytes:
    # Imported on use: most commands draw nothing.
    import resvg_py

    return resvg_py.svg_to_bytes(svg, width=width, skip_system_fonts=True)


if __name__ == "__main__":
    if sys.platform != "win32":
        # Replies come before pictures.
        os.nice(19)
    sys.stdout.buffer.write(render(sys.stdin.buffer.read().decode(), int(sys.argv[1])))
