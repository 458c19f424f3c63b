"""Digits that name something and measure nothing: labels, versions, tags and years."""

import re
from collections.abc import Collection
from dataclasses import dataclass

_REACH = 120  # characters of context on each side
_RECENT = 2020  # later years are those of the contests
_LATEST_VERSION = 30  # in `GPT 93.5`, the number is a score
_LABEL = r"[0-9]{1,2}(?:\.[0-9]{1,2})*[a-z]?"
_LABELLED = (
    r"(?:part|problem|question|task|section|figure|table|exercise|drill|primer|chapter|equation"
    r"|theorem|lemma|definition|example|algorithm|round|rung|(?-i:Step))(?P<plural>s)?|(?:fig|eq|sec)\.|§"
    # The languages of the national olympiads.
    r"|zadani\w+|częś\w+|rysun\w+|tabel\w+|rozdzia\w+|parte\w*|partie|problem\w+|figur[ai]|sarcina"
    r"|feladat|ábra|aufgabe|teil|abbildung|exercice|ejercicio|задач\w+|част[ьи]|問題?|问题|図|图"
)
_AFTER_LABEL_WORD = re.compile(
    rf"(?P<article>\b(?:an?|the|this|that|each|every|per|our|its|one|for(?= example))\s+"
    rf"(?:(?:first|second|third|last|next|same|other|hard|easy|whole)\s+)?)?"
    rf"(?<![a-z])(?:{_LABELLED})(?:\s|&nbsp;|\*)*"
    rf"(?:(?P<first>{_LABEL})(?:,\s+{_LABEL})*"
    rf"(?:,\s+|(?:(?:,?\s+(?:and|or|to)\s+|[-–]){_LABEL},?)*(?:,?\s+(?:and|or|to)\s+|[-–])))?\Z",
    re.IGNORECASE,
)
_VERSIONED = (
    r"python|numpy|pytorch|torch|pandas|scikit-learn|matplotlib|scipy|cuda|ubuntu|apache|gpl"
    r"|tensorflow|keras|sympy|xgboost|lightgbm|opencv"
    r"|cc[ -]by(?:-[a-z]{2})*|cc0|gpt|llama|gemma|gemini|claude|qwen|phi|wav2vec"
)
_AFTER_PRODUCT = re.compile(rf"\b(?:(?P<any>version)|{_VERSIONED})(?:\s+|-|[=>]=)\Z", re.IGNORECASE)
_AFTER_CATALOGUE = re.compile(
    r"\b(?:[Ll]ines?|pp?\.|[Pp]age|IEEE|ISO|RFC|PEP|HTTP|[RG]TX) (?:[0-9]+[-–])?\Z"
    r"|\bISBN:? [0-9-]*\Z"
)
_MEASURE = re.compile(
    r"auc|roc|acc|accuracy|score|loss|error|r?mse|mae|f1|iou|bleu|psnr|precision|recall|total"
    r"|mean|sum|count|size|epoch|step|iteration|baseline",
    re.IGNORECASE,
)
_UNIT = re.compile(r"\s*(?:[mµn]?s|seconds|minutes|times|[kMG]B)\b")
_FORMULA_WORD = re.compile(r"\b(?:eq\.|equation|formula)\s+\(\Z", re.IGNORECASE)
_OUTWARD = re.compile(r"\]\(https?:")
_TAG_NAME = re.compile(r"\b([A-Za-z][A-Za-z0-9]+)-\Z")
_YEAR = re.compile(r"1[6-9][0-9]{2}|20[0-3][0-9]")
_NAME_BEFORE = re.compile(
    r"(?:\b(?P<capitals>[A-Z]{2,})|(?:[^\s.!?:|#*>-] +|[(\[])(?P<name>[A-Z][^\W\d]+),?|et al\.,?"
    r"|(?i:\byear)|\b(?:Jan|Febr)uary|March|April|May|June|July|August|[a-z]+[mo]ber)\s+\(?\Z"
    r"|\b(?P<author>[A-Z][^\W\d]+) [(\[]\Z"
)
_DAY_BEFORE = re.compile(
    r"\b(?:(?:Jan|Febr)uary|March|April|May|June|July|August|[A-Z][a-z]+[mo]ber) [0-9]{1,2}, \Z"
)
_AUTHORS = re.compile(r"\([A-Z][^()0-9]*,\s+\Z")
_EVENT_AFTER = re.compile(
    r"\s+(?:Round|Mock|(?:papers?|round|contest|edition|syllabus|olympiad|final|season|format|roku)\b"
    r"|r\.|[A-Z]{2,}(?:AI|IO)\w*)|年|-[01][0-9]-[0-3][0-9]"
)
_COUNTED = re.compile(
    r"\s+(?!(?:the|an?|it|s?he|they|we|two|three|some)\b)(?:[a-z]+\s+)?(?!(?:was|is|has|as|its|this|does|gives|shows|uses)\b)[a-z]+s\b|\s+of\b|-[a-z]"
)
_TIME_WORD = re.compile(
    r"\b(?:(?P<sure>in|since|until)|(?P<likely>for|from)|of|by|to|and|the)\s+\Z", re.I
)


@dataclass(frozen=True)
class Names:
    """What a page and its paper are known to call things."""

    labels: Collection[str] = ()
    year: int | None = None
    is_overview: bool = False  # a paper's own page, which lists parts by their bare labels
    tags: Collection[str] = ()  # of its formulas

    def include(self, text: str, start: int, end: int) -> bool:
        """Whether the digits at this place in the page's text are a name."""
        digits = text[start:end]
        before, after = text[max(start - _REACH, 0) : start], text[end : end + _REACH]
        if _YEAR.fullmatch(digits) and self._is_year(int(digits), before, after):
            return True
        if _UNIT.match(after):
            return False
        if re.fullmatch(_LABEL, digits) and self._is_label(digits, before, after):
            return True
        return _is_version(digits, before) or _is_tag(digits, before)

    def _is_label(self, digits: str, before: str, after: str) -> bool:
        is_known = digits in self.labels
        if digits.startswith("0") and not is_known:
            return before.endswith(("Part ", "Part\n"))
        if match := _AFTER_LABEL_WORD.search(before):
            if not match["first"]:
                return is_known or not match["article"]
            is_sibling = match["first"].partition(".")[0] == digits.partition(".")[0]
            return is_known or bool(match["plural"]) or (is_sibling and before[-2:] != ", ")
        if re.search(r"(?:\A|\n) *#+ +\Z", before):
            return not re.match(r" +[a-z]{2}", after) or is_known
        is_enclosed = before.endswith("(") and after.startswith(")")
        if is_enclosed and (digits in self.tags or _FORMULA_WORD.search(before)):
            return True
        is_link = before.endswith("[") and after.startswith("](") and not _OUTWARD.match(after)
        is_pointed_at = bool(re.search(r"\b(?:in|see|step)\s+\Z", before, re.IGNORECASE))
        return is_link or (is_known and (self.is_overview or is_pointed_at))

    def _is_year(self, year: int, before: str, after: str) -> bool:
        is_near = self.year is not None and abs(year - self.year) <= 1
        if _EVENT_AFTER.match(after) or (after.startswith(")") and _AUTHORS.search(before)):
            return True
        is_decade = year % 10 == 0 and before.endswith("the ") and re.match(r"s\b", after)
        is_season = year > _RECENT and (
            re.match(rf"[-–/]{year + 1}\b", after) or re.search(rf"\b{year - 1}[-–/]\Z", before)
        )
        if is_decade or is_season or _DAY_BEFORE.search(before):
            return True
        if is_near and re.search(r"\b[A-Z]\w+ \Z", before) and not _COUNTED.match(after):
            return True
        if year <= _RECENT and _COUNTED.match(after):
            return False
        if name := _NAME_BEFORE.search(before):
            return not _MEASURE.fullmatch(name["capitals"] or name["name"] or name["author"] or "")
        word = _TIME_WORD.search(before)
        if not word or _COUNTED.match(after):
            return False
        return bool(word["sure"] or is_near or (word["likely"] and year > _RECENT))


def _is_version(digits: str, before: str) -> bool:
    if not re.fullmatch(r"[0-9]{1,2}\.[0-9]{1,2}", digits):
        return digits.isdecimal() and bool(_AFTER_CATALOGUE.search(before))
    product = _AFTER_PRODUCT.search(before)
    if not product or float(digits) >= _LATEST_VERSION:
        return False
    return bool(product["any"] or not digits.startswith("0"))


def _is_tag(digits: str, before: str) -> bool:
    """`ResNet-101` and `Embedding-0.6B`, but not `AUC-0.95`."""
    name = _TAG_NAME.search(before)
    if not name or name[1].islower() or _MEASURE.fullmatch(name[1]):
        return False
    return digits.isdecimal() or digits[-1] in "kKMB"
