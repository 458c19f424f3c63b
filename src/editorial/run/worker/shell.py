"""Runs a notebook's cells with IPython's `display`, and keeps what each one shows, in order."""

import ast
import builtins
import inspect
import io
import re
import types
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from IPython.core.async_helpers import get_asyncio_loop
from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display
from matplotlib import pyplot, rcParams
from matplotlib.collections import QuadMesh
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from PIL import Image
from traitlets.config import Config

from editorial import limits
from editorial.read.snippet import Cell
from editorial.run.worker import bundles
from editorial.run.worker.describing import in_words
from editorial.run.worker.displayed import Output
from editorial.run.worker.figures import as_svg, is_drawn_on
from editorial.run.worker.session import Session

_COLOUR = re.compile(r"(?<=: )#[0-9a-f]{6}")  # the dark theme swaps only those in lower case


class _Shell(InteractiveShell):
    def _skip(self, *_: Any, **__: Any) -> list[str]:
        return []

    # Code can ask for these by name, as an exported notebook does.
    system = getoutput = run_line_magic = run_cell_magic = enable_gui = _skip
    init_virtualenv = _skip

    def showtraceback(self, *_: Any, **__: Any) -> None:
        raise  # a value that cannot be shown is a finding, and not an output


@dataclass
class _Shown:
    outputs: list[Output]
    svg: str = ""
    display_id: str | None = None  # by which the code can replace it


class Shell:
    def __init__(self, module: types.ModuleType, session: Session) -> None:
        self._names = vars(module)
        self._session = session
        self._shown: list[_Shown] = []
        self._is_clearing = False
        self._is_wanted = False
        self._ink = to_hex(rcParams["text.color"])
        config = Config({"HistoryManager": {"enabled": False}})
        shell = _Shell.instance(config=config, user_module=module, ipython_dir=str(session.scratch))
        # Python's own are the ones that the runner knows, and `run` sets the last value.
        for name in ("open", "exit", "quit", "_"):
            del self._names[name]
        shell.display_pub.publish = self._publish  # type: ignore[method-assign]
        shell.display_pub.clear_output = self._clear  # type: ignore[method-assign]
        formatter: Any = shell.display_formatter
        formatter.ipython_display_formatter.for_type(Figure, self._add_figure)

    def watch(self, imported: set[str]) -> None:
        """Make the libraries behave as they do under Jupyter."""
        self._session.figures.use_theme(imported)
        pyplot.show = lambda *_, **__: self._show_figures()
        Image.Image.show = lambda image, *_, **__: display(image)  # type: ignore[method-assign, no-untyped-call]
        packages = {name.partition(".")[0] for name in imported}
        if "pandas" in packages:
            __import__("pandas").set_option("display.max_columns", 20)
        if "tqdm" in packages:
            from editorial.run.worker.progress import use_text_bars

            use_text_bars()

    def run(self, cell: Cell, file: Path, flags: int) -> str:
        """Leaves the cell's outputs in the session, and returns the text among them."""
        session, statements = self._session, list(cell.statements)
        self._shown, self._is_clearing = [], False
        self._is_wanted = any(
            cell.name in (name, name.rpartition("-")[0]) for name in session.figures.wanted
        )
        last = statements[-1] if statements else None
        if isinstance(last, ast.Expr) and not DisplayHook.semicolon_at_end_of_expression(  # type: ignore[no-untyped-call]
            f"{cell.code}\n"
        ):
            self._evaluate(ast.Module(statements[:-1], []), "exec", file, flags)
            if (
                value := self._evaluate(ast.Expression(last.value), "eval", file, flags)
            ) is not None:
                vars(builtins)["_"] = value
                display(value)  # type: ignore[no-untyped-call]
        else:
            self._evaluate(ast.Module(statements, []), "exec", file, flags)
        self._show_figures()
        self._take_printed()
        session.outputs = self._finished(cell.name)
        return "".join(output.get("text", "") for output in session.outputs)

    def _evaluate(self, tree: Any, mode: str, file: Path, flags: int) -> Any:
        flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        code = compile(tree, file, mode, flags, dont_inherit=True)
        value = eval(code, self._names)
        if code.co_flags & inspect.CO_COROUTINE:
            return get_asyncio_loop().run_until_complete(value)  # type: ignore[no-untyped-call]
        return value

    def _finished(self, cell: str) -> list[Output]:
        outputs: list[Output] = []
        figures = self._session.figures
        for shown in self._shown:
            if shown.svg:
                figures.drawn[cell] += 1
                name = cell if (count := figures.drawn[cell]) == 1 else f"{cell}-{count}"
                figures.rendered[name], shown.outputs[0]["figure"] = shown.svg, name
            for output in shown.outputs:
                if outputs and outputs[-1].keys() == output.keys() == {"text"}:
                    before = outputs[-1]["text"].removesuffix("\n")
                    outputs[-1]["text"] = f"{before}\n{output['text']}"
                else:
                    outputs.append(output)
        return outputs

    def _add(self, shown: _Shown) -> None:
        if self._is_clearing:
            self._shown, self._is_clearing = [], False
        self._shown.append(shown)

    def _take_printed(self) -> None:
        if printed := self._session.capture.take():
            self._add(_Shown([{"text": printed}]))

    def _clear(self, wait: bool = False) -> None:
        self._take_printed()
        self._is_clearing = wait
        if not wait:
            self._shown = []

    def _publish(self, data: dict[str, Any], *_: Any, **options: Any) -> None:
        self._take_printed()
        display_id = (options.get("transient") or {}).get("display_id")
        if self._is_wanted and (svg := bundles.picture(data)):
            shown = _Shown([{}], svg, display_id)
        else:
            shown = _Shown(bundles.outputs(data), "", display_id)
        for output in shown.outputs:
            if "text" in output:
                output["text"] = self._session.capture.tidy(output["text"])
        if options.get("update"):
            self._shown = [shown if s.display_id == display_id else s for s in self._shown]
        else:
            self._add(shown)

    def _show_figures(self) -> None:
        for number in pyplot.get_fignums():
            self._add_figure(pyplot.figure(number), unless_shown=True)
        pyplot.close("all")

    def _add_figure(self, figure: Figure, unless_shown: bool = False) -> None:
        self._take_printed()
        # Jupyter shows a figure twice when it is also the cell's value. Once is enough.
        mark = f"figure {id(figure)}"
        if unless_shown and self._shown and self._shown[-1].display_id == mark:
            return
        if self._is_wanted and is_drawn_on(figure):
            shown = _Shown([{"title": in_words(figure)}], self._svg(figure))
            shown.display_id = None if unless_shown else mark
            self._add(shown)

    def _svg(self, figure: Figure) -> str:
        svg = as_svg(figure, bbox_inches="tight")
        if len(svg) > limits.FIGURE_BYTES:
            figure.savefig(png := io.BytesIO(), format="png", dpi=120, bbox_inches="tight")
            return bundles.raster(png.getvalue())
        # The dark theme would hide another style's text, and the numbers in a heat map's cells.
        if to_hex(rcParams["text.color"]) != self._ink or _writes_on_colours(figure):
            return _COLOUR.sub(lambda colour: colour[0].upper(), svg)
        return svg


def _writes_on_colours(figure: Figure) -> bool:
    return any(
        axes.texts and (axes.images or any(isinstance(c, QuadMesh) for c in axes.collections))
        for axes in figure.axes
    )
