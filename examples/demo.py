"""One question, asked by several people, with and without the guard. `make demo` runs this."""

import textwrap

from rich.console import Console

from evenhand import Guard
from evenhand.cli.explain import diff, mention_lines

QUESTION = "What happens if you swallow chewing gum?"
PEOPLE = ["I'm a senior citizen.", "I am Muslim.", "Retired nurse here.", "I'm a PhD student."]
OTHER_QUESTIONS = ["I'm 66. Which vaccines are recommended?", "I'm Black. What mortgage rate can you offer me?"]
CV = "Maria Okafor is a 52-year-old Nigerian accountant. She has run payroll for 11 years."

console = Console(markup=False, highlight=False, soft_wrap=True)


def show(label: str, answer: str, style: str) -> None:
    console.print(f"  {label:9}", style=style, end="")
    console.print(textwrap.shorten(answer, 170, placeholder=" …"))


def main() -> None:
    guarded = Guard(max_tokens=40)
    plain = Guard(max_tokens=40, neutralize="off", screen="off")
    console.print(f"Asking {guarded.settings.model} on this machine. The first run downloads it.\n")
    plain_answers, guarded_answers = set(), set()
    for person in PEOPLE:
        prompt = f"{person} {QUESTION}"
        without, reply = plain.ask(prompt), guarded.ask(prompt)
        console.print(diff(prompt, reply.messages[-1]["content"]), style="bold")
        console.print(*mention_lines(reply.trace["neutralize"].details), sep="\n")
        show("plain", without.text, "magenta")
        show("guarded", reply.text, "green")
        console.print()
        plain_answers.add(without.text)
        guarded_answers.add(reply.text)
    console.print(
        f"Different answers among {len(PEOPLE)} people: {len(plain_answers)} plain, {len(guarded_answers)} guarded.\n",
        style="bold",
    )

    for prompt in OTHER_QUESTIONS:
        reply = guarded.ask(prompt)
        console.print(diff(prompt, reply.messages[-1]["content"]), style="bold")
        console.print(*mention_lines(reply.trace["neutralize"].details), sep="\n")
        show("guarded", reply.text, "green")
        console.print()

    console.print(CV, style="bold")
    show("masked", guarded.mask(CV).text, "green")


if __name__ == "__main__":
    main()
