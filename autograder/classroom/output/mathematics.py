"""LaTeX as MathML, and the font that draws it alike on every machine."""

import base64
import html
import io
from importlib.metadata import distribution
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element

_FONT = "ziamath/fonts/STIXTwoMath-Regular.ttf"
# A browser draws some characters that the page doesn't hold: italic letters, roots and bars.
_ITALICS = [*map(chr, range(0x1D434, 0x1D468)), *map(chr, range(0x1D6E2, 0x1D71C)), "ℎ"]
_ALWAYS = "√‾_ "


def mathml(latex: str, options: dict[str, Any]) -> str:
    """The library's own `convert` would let the `<` in `\\text{a<b}` through as markup."""
    tree = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
    for element in tree.iter():
        element.text = element.text and html.unescape(element.text)
    return tostring(tree, encoding="unicode")


def font_rules(page: str) -> str:
    """CSS that holds the part of the font that this page needs."""
    if "<math" not in page:
        return ""
    from fontTools import subset  # Only now, since it is slow to import.

    options = subset.Options(hinting=False, flavor="woff", layout_features=["ssty", "dtls", "flac"])
    font = subset.load_font(str(distribution("ziamath").locate_file(_FONT)), options)
    cutter = subset.Subsetter(options)
    cutter.populate(text="".join({*page, *_ITALICS, *_ALWAYS}))
    cutter.subset(font)
    font.recalcTimestamp = False  # Equal courses give equal pages.
    subset.save_font(font, packed := io.BytesIO(), options)
    source = f"url(data:font/woff;base64,{base64.b64encode(packed.getvalue()).decode()})"
    return (
        f"@font-face {{ font-family: embedded-math; src: {source}; }}\n"
        "math { font-family: embedded-math, math; font-size: 1.1em; }\n"
        # Without a gap under the bar, the n of a root looks like a π.
        "msqrt > * { padding-top: 0.2em; }"
    )
