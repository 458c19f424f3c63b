"""A picture that an author contributed."""

from html import escape

from editorial.publish.addresses import Addresses, picture_place
from editorial.read.links import is_external
from editorial.read.nodes import Address
from editorial.read.page import Page
from editorial.read.pictures import alt_text

CONTRIBUTED = "Contributed picture, not drawn by code"


def picture_html(page: Page, picture: Address, addresses: Addresses) -> str:
    alt, place = escape(alt_text(picture.children)), picture_place(page, picture.target)
    if is_external(place):  # reported as a finding; the preview still asks no other host
        return f'<span class="ed-broken">{alt}</span>'
    html = f'<img alt="{alt}" src="{addresses.between(page.path, place)}" loading="lazy"'
    if picture.title:
        html += f' title="{escape(picture.title)}"'
    if picture.width:
        html += f' width="{picture.width}"'
    if not page.is_problem:
        return f"{html}>"
    return f'<span class="ed-contributed">{html}><small>{CONTRIBUTED}</small></span>'
