"""Progress bars in a notebook that runs with no browser."""

import re
import sys
from typing import Any

import tqdm
import tqdm.notebook

_WITHOUT_TIMES = "{l_bar}{bar:10}| {n_fmt}/{total_fmt}{postfix}"


def use_text_bars() -> None:
    """A bar goes to standard error, which no page shows. One that ends on a result is printed."""
    plain = {"tqdm": tqdm.tqdm, "tqdm_notebook": tqdm.tqdm}
    vars(tqdm.notebook).update(plain, trange=tqdm.trange, tnrange=tqdm.trange)
    close = tqdm.tqdm.close

    def close_and_print(bar: Any) -> None:
        is_left = not getattr(bar, "disable", True) and bar.leave and bar.fp == sys.stderr
        close(bar)
        if is_left and (bar.postfix or re.search(r"[0-9](\.[0-9]| ?%)", bar.desc)):
            print(bar.format_meter(**bar.format_dict | {"bar_format": _WITHOUT_TIMES}))

    tqdm.tqdm.close = close_and_print  # type: ignore[method-assign, assignment]
