"""A page's own text as HTML: its headings, parts and blocks."""

import json
import re
from collections.abc import Callable
from html import escape
from itertools import groupby, pairwise

from editorial.findings import counted
from editorial.kinds.trying import Trial
from editorial.publish.addresses import asset
from editorial.publish.html.images import figure_images
from editorial.publish.html.maths import latex_html
from editorial.publish.html.prose import Prose
from editorial.publish.typeset import formula_latex
from editorial.read.links import heading_anchors
from editorial.read.nodes import Block, Embed, Fence, Heading, Node, Text
from editorial.read.outline import ENTRIES
from editorial.read.parts import Part
from editorial.read.places import figure_cell
from editorial.run.record import Record, figure_file

_GRADED = {
    "answer": "only the answer is graded",
    "reasoning": "show your reasoning",
    "code": "the code is graded",
    "score": "graded by score",
}
_FOLDS = {"answer": "Answer", "takeaways": "What to remember", "fold": "More"}
_BOXES = {
    "wrong": "Why not the others?",
    "checklist": "Mark yourself (our scheme, not an official one)",
    "mistake": "A tempting mistake",
    "drill": "Drill",
    "note": "Note",
    "warning": "Take care",
    "setting": "",
}
_LIST_LEAD = re.compile(r"(?:[ \t]|(?:[-*+]|[0-9]+[.)]) )*")
PRIMERS = "<!--primers {}-->"  # filled in later, since they depend on other pages


class Body:
    def __init__(self, prose: Prose, record: Record | None) -> None:
        self.prose = prose
        self.page = prose.page
        self.slots = prose.slots
        self.figures = record.figures if record else {}
        self.anchors = heading_anchors(self.page)
        self.part: Part | None = None
        self._parts = {part.heading: part for part in self.page.parts}
        has_task = any(part.exercise and part.exercise.is_scored for part in self.page.parts)
        self._beside_a_task = set(self.page.nodes if has_task else ())

    def html(self) -> str:
        examples = self._examples()
        markdown = "".join(self._node(node) + examples.get(node, "") for node in self.page.nodes)
        markdown += self._leave_part()
        return self.slots.convert(markdown + self._answer_table())

    def _examples(self) -> dict[Node, str]:
        """Each "Edit and run" of a lesson, by the cell or the output that it follows."""
        results = self.prose.evidence.results
        places: dict[Node, str] = {}
        trials = {s.subject: s for s in results if isinstance(s, Trial) and results[s]["agrees"]}
        shown = [n for n in self.page.nodes if not isinstance(n, Text) or n.text.strip()]
        for node, after in pairwise([*shown, None]):
            if isinstance(node, Embed) and node in trials:
                last = after if isinstance(after, Fence) and after.language == "output" else node
                data = escape(json.dumps(trials[node].request.example))
                html = f'<div class="ed-example ed-no-print" data-example="{data}"></div>'
                places[last] = self.slots.block(html, getattr(last, "prefix", ""))
        return places

    def _nodes(self, nodes: list[Node]) -> str:
        return "".join(map(self._node, nodes))

    def _node(self, node: Node) -> str:
        if isinstance(node, Heading):
            return self._heading(node)
        return self._block(node) if isinstance(node, Block) else self.prose.piece(node)

    def _leave_part(self) -> str:
        part, self.part = self.part, None
        return self.slots.block("</section>") if part else ""

    def _heading(self, heading: Heading) -> str:
        text, level = self.prose.text(heading.children), max(heading.level, 2)
        if heading not in self.anchors:
            return self.slots.line('<p class="ed-step">', text, "</p>")
        if heading.level == 1 and heading.text == self.page.title:
            return ""
        before = self._leave_part() if level == 2 else ""
        if part := self._parts.get(heading):
            self.part = part
            before += self.slots.block(
                f'<section class="ed-part" data-part="{escape(part.label)}">'
            )
        anchor = self.anchors[heading]
        link = f'<a class="headerlink" href="#{anchor}" title="Link to this section">¶</a>'
        return before + self.slots.line(f'<h{level} id="{anchor}">', text, f"{link}</h{level}>")

    def _inside(self, block: Block) -> str:
        """A block within it has lost its own indent already."""
        markdown = ""
        for is_block, nodes in groupby(block.children, lambda node: isinstance(node, Block)):
            if is_block:
                markdown += "".join(self._within(block, node) for node in nodes)
            else:
                markdown += block.flush(self._nodes(list(nodes)))
        return markdown

    def _within(self, parent: Block, node: Node) -> str:
        """An indented block becomes one line, since a blank one could end the list around it."""
        text, markdown = self.page.source.text, self._node(node)
        lead = _LIST_LEAD.match(text, text.rfind("\n", 0, node.start) + 1)
        assert lead and isinstance(node, Block)
        if node.name in ENTRIES or not parent.flush(lead[0]):
            return markdown
        is_after_words = text[lead.start() : node.start].strip()
        slot = self.slots.bare(self.slots.convert(markdown))
        ending = "" if text[node.start] == "<" else "\n"  # `</details>` leaves its line's end
        return ("" if is_after_words else parent.flush(lead[0])) + slot + ending

    def _block(self, block: Block) -> str:
        title, slots = self.prose.text(block.title_nodes), self.slots
        if block.name == "item":
            label = f'<span class="ed-label">{escape(block.title)}</span>'
            opening = f'<div class="ed-item" data-item="{escape(block.title)}">{label}<div>'
            return slots.block(opening) + self._inside(block) + slots.block("</div></div>")
        if block.name == "footnote":
            label = f'<sup class="ed-label">{block.title}</sup>'
            opening = f'<div class="ed-footnote" id="footnote-{block.title}">{label}<div>'
            return slots.block(opening) + self._inside(block) + slots.block("</div></div>")
        if block.name == "figure":
            return self._figure(block)
        if block.name == "question":
            opening = f'<div class="ed-question">{_part_facts(self.part) if self.part else ""}'
            closing = "</div>" + PRIMERS.format(self.part.anchor if self.part else "")
            return slots.block(opening) + self._inside(block) + slots.block(closing)
        if block.name == "hint":
            hints = self.part.hints if self.part else []
            number = f" {hints.index(block) + 1}" if block in hints and len(hints) > 1 else ""
            return self._fold(block, title or f"Hint{number}")
        if block.name == "solution":
            return self._solution(block, title)
        if block.name in _FOLDS:
            return self._fold(block, title or _FOLDS[block.name])
        if block.name == "drill" and block in self._beside_a_task:
            lead = slots.line('<p class="ed-box-title">', title, "</p>") if title else ""
            return self._fold(block, "Drill (it may give the method away)", lead)
        default = _BOXES.get(block.name, "")
        if block.name == "wrong" and self.part and self.part.kind == "number":
            default = "Usual wrong answers"
        if title and block.name in ("mistake", "drill"):
            title = f"{default}: {title}"
        caption = slots.line('<p class="ed-box-title">', title or default, "</p>")
        if change := mistaken_code(block, lambda code: f"<code>{escape(code)}</code>"):
            caption += slots.block(f"<p>{change}</p>")
        content = (caption if title or default else "") + self._inside(block)
        name = block.name if block.name in _BOXES else "note"
        kind = "ed-setting" if name == "setting" else f"ed-box ed-box-{name}"
        return slots.block(f'<div class="{kind}">') + content + slots.block("</div>")

    def _fold(self, block: Block, title: str, lead: str = "") -> str:
        opening = f'<details class="ed-fold ed-fold-{block.name}"><summary>'
        summary = self.slots.line(opening, title, "</summary>")
        return summary + lead + self._inside(block) + self.slots.block("</details>")

    def _solution(self, block: Block, title: str) -> str:
        part, lead = self.part, ""
        is_first = bool(part and block in part.solutions[:1])
        if part and is_first and part.answer:
            argued = part.kind == "choice" and not part.check
            note = " <small>(argued, not computed)</small>" if argued else ""
            lead = self.slots.line(
                '<p class="ed-answer"><b>Answer:</b> ', self._answer(part), f"{note}</p>"
            )
        if authors := block.option("authors").strip("[]"):
            lead += self.slots.block(f'<p class="ed-part-facts">By {escape(authors)}</p>')
        return self._fold(block, title or ("Solution" if is_first else "Another solution"), lead)

    def _answer(self, part: Part) -> str:
        if nodes := part.solutions[0].answer_nodes:
            return self.prose.text(nodes)
        html = escape(part.answer)
        if part.formula:
            html = latex_html(rf"\displaystyle {formula_latex(part.formula, part.variables)}")
        return self.slots.inline(f"<span{self.prose.evidence.attributes(part)}>{html}</span>")

    def _answer_table(self) -> str:
        answered = [part for part in self.page.parts if part.answer and not part.template]
        if len(answered) < 2:
            return ""
        head = "<tr><th>Part</th><th>Points</th><th>Answer</th></tr>"
        opening = '<details class="ed-fold ed-fold-answers"><summary>All the answers</summary>'
        markdown = self.slots.block(
            f'{opening}<div class="ed-scrolls"><table class="ed-plain">{head}'
        )
        for part in answered:
            cells = (
                f'<td><a href="#{part.anchor}">{escape(part.label)}</a></td><td>{part.points}</td>'
            )
            markdown += self.slots.line(f"<tr>{cells}<td>", self._answer(part), "</td></tr>")
        return markdown + self.slots.block("</table></div></details>")

    def _figure(self, block: Block) -> str:
        images = '<p class="ed-not-run">This figure has not been drawn yet.</p>'
        if svg := self.figures.get(block.title):
            file = asset(self.page, figure_file(block.title))
            address = self.prose.addresses.between(self.page.path, file)
            images = figure_images(svg, address, block.option("alt"))
        fold, cell = "", figure_cell(self.page.snippet, block.title)
        if not (self.page.notebook and cell in self.prose.shown_cells):
            code = self.prose.cell(cell)
            summary = "<summary>The code that draws this</summary>"
            fold = f'<details class="ed-fold ed-fold-code">{summary}{code}</details>'
        opening = self.slots.block(f"<figure>{images}<figcaption>")
        return opening + self._inside(block) + self.slots.block(f"</figcaption></figure>{fold}")


def mistaken_code(block: Block, as_code: Callable[[str], str]) -> str:
    """The sentence that shows what a `mistake` changes in the solution, if it changes anything."""
    right, wrong = (" ".join(block.option(key).split()) for key in ("replace", "with"))
    if not right:
        return ""
    action = f"write {as_code(wrong)} instead of" if wrong else "leave out"
    return f"The mistake is to {action} {as_code(right)}."


def part_facts(part: Part) -> list[str]:
    facts = [counted(part.points, "point"), _GRADED[part.graded]]
    if part.kind == "number":
        words = part.precision.words
        facts.append("give the exact value" if words == "exact" else f"answer {words}")
    if part.bans:
        facts.append(f"not allowed: {', '.join(part.bans)}")
    return facts


def _part_facts(part: Part) -> str:
    return f'<p class="ed-part-facts">{escape(" · ".join(part_facts(part)))}</p>'
