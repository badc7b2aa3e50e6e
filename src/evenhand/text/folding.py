"""A copy of a text that patterns can match without caring how it was typed."""

import unicodedata

_ACCENTED = {
    letter: bare
    for letter in map(chr, range(0xC0, 0x250))
    if (bare := unicodedata.normalize("NFD", letter)[0]).isascii()
}
_PLAIN = str.maketrans(
    {
        **dict.fromkeys("’‘ʼ´′", "'"),
        **dict.fromkeys("“”„", '"'),
        **dict.fromkeys("‐‑", "-"),
        **dict.fromkeys("\u00a0\u2009\u202f\u200b\ufeff\t", " "),
        **_ACCENTED,
        "\r": "\n",
    }
)


def fold(text: str) -> str:
    """Lower case, with plain letters, quotes, hyphens and spaces. Offsets into the copy hold for the original."""
    if text.isascii():
        return text.lower().replace("\t", " ").replace("\r\n", " \n").replace("\r", "\n")
    return text.replace("\r\n", " \n").translate(_PLAIN).lower()
