"""What a formula probably means, where it has another book's names for the input and output."""

from hebbpad.core.plasticity.language.program import Program, uses_in

# For each of the language's names: what it is, and what textbooks call it instead.
_OTHER_NAMES = {
    "u": ("the input", ("x", "p", "pre", "input", "x_i", "x_j", "u_i", "u_j", "X", "U")),
    "v": ("the output", ("y", "post", "output", "out", "y_i", "y_j", "v_i", "v_j", "Y", "V")),
}
# In Hagan's book p is the input and a the output. Without that p, a is an ordinary parameter.
_HAGANS_INPUT = "p"
_HAGANS_OUTPUT = "a"


def advice_for(program: Program) -> str:
    """Return a clause on the parameters that were probably meant to be u and v, or else ""."""
    meant = _meant(program)
    if meant:
        names = " and ".join(meant)
        are = "is only a constant" if len(meant) == 1 else "are only constants"
        roles = " and ".join(f"{_OTHER_NAMES[name][0]} is {name}" for name in meant.values())
        return f"{names} {are} here, since {roles}: did you mean {_rewritten(program, meant)}?"
    if program.parameters and not program.uses("u"):
        return f"the rule never uses the input u: is it meant by {' or '.join(program.parameters)}?"
    return ""


def _meant(program: Program) -> dict[str, str]:
    """The language's own name for each parameter that seems to stand for one that is never used."""
    meant = {}
    for name, (_, others) in _OTHER_NAMES.items():
        found = [each for each in program.parameters if each in others]
        if name == "v" and _HAGANS_INPUT in meant and _HAGANS_OUTPUT in program.parameters:
            found.append(_HAGANS_OUTPUT)
        if found and not program.uses(name):
            meant[found[0]] = name
    return meant


def _rewritten(program: Program, meant: dict[str, str]) -> str:
    """The first line that has one of these parameters, with the language's names in their place."""
    uses = [use for line in program.lines for use in uses_in(line) if use.name in meant]
    text = program.text
    for name, token in reversed(uses):
        text = text[: token.start] + meant[name] + text[token.stop :]
    return text.split("\n")[program.text.count("\n", 0, uses[0].token.start)].strip()
