"""Code with known findings, for tests of what a push does to them."""

ASSERT, EVAL = "code/assert-validation", "security/unsafe-call"


def checked(name="resize", condition="width > 0"):
    """A function with a P2 on its second line."""
    return (
        f"def {name}(width, canvas):\n"
        f'    assert {condition}, "width must be positive"\n'
        "    canvas.columns = width\n"
        "    return canvas.redraw()\n"
    )


def unsafe(call="eval"):
    """A function with a P1 on its second line, unless `call` is harmless."""
    return f"def parse(formula):\n    value = {call}(formula)\n    return round(value, ndigits=2)\n"


def constants(count, prefix="LIMIT"):
    return "".join(f"{prefix}_{number} = {number}\n" for number in range(count))


def module(*parts):
    return "\n\n".join(parts)


def rules_of(findings):
    """Of a report as JSON."""
    return [finding["rule"] for finding in findings]
