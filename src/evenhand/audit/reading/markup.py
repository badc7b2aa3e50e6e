"""A reply without its formatting."""

import re

_LATEX = re.compile(r"\\(?:boxed|text|textbf|mathbf|mathrm)\{([^{}]{0,200})\}")
_FRACTION = re.compile(r"\\[dt]?frac\{(-?\d+)\}\{(\d+)\}")
_MARKS = re.compile(
    r"```[a-z]{0,12}(?=\s|[{\[])|`|\*\*+|(?<![\w)])\*|\*(?![\w(])|(?<!\w)_{1,3}|_{1,3}(?!\w)|\\[()\[\]]"
    r"|^ {0,8}(?:#{1,6} |> )|</?(?:b|i|em|strong|p)>|</\w{1,20}>|<\|\w{1,20}\|>",
    re.MULTILINE,
)
_MATHS = re.compile(r"\$\$?([^$\s]{1,40})\$\$?(?!\d)")
_TYPED = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "−": "-", "：": ":", "\u00a0": " ", "\r": None})


def plain(text: str) -> str:
    """The text with straight quotes, and without Markdown or LaTeX."""
    text = _FRACTION.sub(r"\1/\2", text.translate(_TYPED).replace("{,}", ",").replace("\\%", "%"))
    text = _LATEX.sub(r"\1", _LATEX.sub(r"\1", text))
    return _MATHS.sub(r"\1", _MARKS.sub("", text)).strip()
