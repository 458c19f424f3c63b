"""Changes to the maths font that make up for what browsers do. Lengths are in 1/1000 em."""

from copy import copy, deepcopy
from typing import Any

_ACCENTS = "ˆ¯˜ˇ˘˙¨´`˚\u20d7\u20db\u20dc"
_ACCENT_BOTTOM = 70
_ACCENT_MARGIN = 30
_PRIMES = "′″‴⁗"
_ROOT_HEIGHTS = (950, 1190, 1450)


def repair(font: Any) -> None:
    """`font` is a `TTFont`, whose package is too slow to import for a type."""
    _place_accents(font)
    _enlarge_primes(font)
    _fit_roots(font)
    constants = font["MATH"].table.MathConstants
    # TeX applies this drop to boxes only. Browsers apply it to letters too, so that the
    # subscript of a letter with a tail, such as beta, would sit too low.
    constants.SubscriptBaselineDropMin.Value = 0
    # Likewise, an exponent would climb above the hat of its letter.
    constants.SuperscriptBaselineDropMax.Value = 360
    # The font's own 55 is too small to read on paper.
    constants.ScriptScriptPercentScaleDown = 60


def _outline(font: Any, name: str) -> Any:
    """A copy of a glyph that shares no part with another."""
    from fontTools.pens.recordingPen import DecomposingRecordingPen
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    shapes = font.getGlyphSet()
    drawn, pen = DecomposingRecordingPen(shapes), TTGlyphPen(None)
    shapes[name].draw(drawn)
    drawn.replay(pen)
    glyph = pen.glyph()
    glyph.recalcBounds(None)
    return glyph


def _store(font: Any, name: str, glyph: Any, width: int) -> None:
    glyph.coordinates.toInt()
    glyph.recalcBounds(None)
    font["glyf"][name] = glyph
    font["hmtx"][name] = width, glyph.xMin


def _place_accents(font: Any) -> None:
    """WebKit stands an accent's baseline on the letter, so its height would become a gap.
    Browsers centre an accent by its width, and the arrow of a vector has none."""
    names = [font.getBestCmap()[ord(accent)] for accent in _ACCENTS]
    attachments = font["MATH"].table.MathGlyphInfo.MathTopAccentAttachment
    centres = dict(
        zip(attachments.TopAccentCoverage.glyphs, attachments.TopAccentAttachment, strict=True)
    )
    for name, glyph in [(name, _outline(font, name)) for name in names]:
        width = glyph.xMax - glyph.xMin + 2 * _ACCENT_MARGIN
        glyph.coordinates.translate((_ACCENT_MARGIN - glyph.xMin, _ACCENT_BOTTOM - glyph.yMin))
        _store(font, name, glyph, width)
        if name in centres:
            centres[name].Value = width // 2


def _enlarge_primes(font: Any) -> None:
    """A prime is always a superscript, but only Firefox picks the font's shape for that."""
    table = font["GSUB"].table
    feature = next(f.Feature for f in table.FeatureList.FeatureRecord if f.FeatureTag == "ssty")
    in_scripts = table.LookupList.Lookup[feature.LookupListIndex[0]].SubTable[0].alternates
    shapes = {code: in_scripts[font.getBestCmap()[code]][0] for code in map(ord, _PRIMES)}
    for characters in font["cmap"].tables:
        characters.cmap.update(shapes)


def _fit_roots(font: Any) -> None:
    """The font has too few sizes of the sign, so that it hangs far below most contents.
    And all get one width, since Chromium leaves room for the widest."""
    sign = font.getBestCmap()[ord("√")]
    variants = font["MATH"].table.MathVariants
    root = variants.VertGlyphConstruction[variants.VertGlyphCoverage.glyphs.index(sign)]
    smallest, *larger = root.MathGlyphVariantRecord
    original, width = _outline(font, sign), font["hmtx"][sign][0]
    parts = [part.glyph for part in root.GlyphAssembly.PartRecords]
    for name in (*(size.VariantGlyph for size in larger), *parts):
        glyph = _outline(font, name)
        glyph.coordinates.scale((width / font["hmtx"][name][0], 1))
        _store(font, name, glyph, width)
    sizes: list[Any] = []
    for height in _ROOT_HEIGHTS:
        glyph, size = deepcopy(original), copy(smallest)
        glyph.coordinates.scale((1, height / smallest.AdvanceMeasurement))
        size.VariantGlyph, size.AdvanceMeasurement = f"{sign}.{height}" if sizes else sign, height
        _store(font, size.VariantGlyph, glyph, width)
        sizes.append(size)
    root.MathGlyphVariantRecord = sizes + larger
    font.setGlyphOrder(font["glyf"].glyphOrder)
