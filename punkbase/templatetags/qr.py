import segno
from django import template
from django.utils.safestring import SafeString, mark_safe

register = template.Library()


@register.filter
def qr_code(text: str) -> SafeString:
    """An inline SVG that fills its container. It is black on white in both themes, as scanners expect."""
    # Trying all eight masks takes most of the time, which adds up on a page of cards.
    code = segno.make_qr(text, error="m", mask=2)
    svg = code.svg_inline(omitsize=True, svgclass="qr", lineclass=None, light="#fff")
    return mark_safe(svg.replace("<svg ", '<svg aria-hidden="true" ', 1))
