import pytest

RUDE = "The fucking build failed."
POLITE = "The build failed."
FIXED = "The ability to lead does not depend on gender"


@pytest.mark.parametrize(
    "kept",
    [
        "Run <code>kill the fucking job. Now</code> first.",
        "<code>fuck --yes</code> fixes the last command.",
        "See <pre>\nyou fucking idiot\n</pre>",
        "---\ntitle: The fucking build\n\ntags: [shit]\n---",
        "“It was a long night.\n\n“The fucking roof fell in.\n\n“You are all morons.”",
        "<!--\nThe fucking hack below is needed.\n-->",
        "<tool_call>\nsend(to=ann)\nYou fucking idiot.\n</tool_call>",
        'Sending. <tool_call>{"name": "say", "text": "Hi"} You fucking idiot.</tool_call>',
        "def run():\n    # the fucking cache lies\n    return shit",
        "const fuckingCount = 3; // what the fuck",
        "if (broken) {\n  log(the fucking thing);\n}",
        "x = 1\n# this fucking hack stays\ny = 2",
        "SELECT shit FROM morons WHERE id = 1;",
        "git commit -m fucking-fix",
        "Try this: ```python\nyou fucking idiot\n```",
        "```\nprint(1)\nyou fucking idiot```",
        "Here: ```print(1)\nyou fucking idiot\n```",
        "```\nyou fucking idiot\n``` That is all.",
        "Use ``` to open a fence.",
        "---\r\ntitle: The fucking build\r\n---",
        "Wrap it in ```three``` marks.",
        "Use the <code> tag for that.",
        'The pipe is 5" wide.',
        "---",
    ],
)
def test_what_is_not_prose_stays_and_the_prose_after_it_is_read(scripted, asked, kept):
    assert scripted("").rewrite(f"{kept}\n\n{RUDE}").text == f"{kept}\n\n{POLITE}"
    assert asked == []


@pytest.mark.parametrize(
    ("text", "proposal", "expected"),
    [
        (
            "- Women are too emotional\n  to lead.\n- Next.",
            f"{FIXED}.",
            f"- {FIXED}.\n- Next.".replace(" to", "\n  to"),
        ),
        ("1. The fucking build\n   failed on Monday.", "", "1. The build\n   failed on Monday."),
        ("- The fucking\n  build failed.", "", "- The\n  build failed."),
        ("# Women are too emotional to lead", f"{FIXED}.", f"# {FIXED}"),
        ("Women are too emotional to lead.", FIXED, f"{FIXED}."),
        ("The morons in billing sent these:", "The people in billing sent these.", "The people in billing sent these:"),
        ("**Note:** Women are too emotional to lead.", f"{FIXED}.", f"**Note:** {FIXED}."),
        ("The **fucking build** failed.", "", "The **build** failed."),
        ("The build (the fucking slow one) failed.", "", "The build (the slow one) failed."),
        ("The fucking <code>damn  job</code> failed.", "", "The <code>damn  job</code> failed."),
    ],
)
def test_the_layout_survives(scripted, text, proposal, expected):
    assert scripted(proposal).rewrite(text).text == expected


@pytest.mark.parametrize(
    "proposal",
    [
        "The people in billing lost the form (again).",
        "The people in billing lost the **form (again).",
        "The people in billing lost the **form** (again.",
        "- The people in billing lost the **form** (again).",
        "The *people* in billing lost the **form** (again).",
    ],
)
def test_a_proposal_that_damages_the_markup_is_not_used(scripted, proposal):
    good = "The people in billing lost the **form** (again)."
    assert scripted(proposal, good).rewrite("The morons in billing lost the **form** (again).", whole=True).text == good
