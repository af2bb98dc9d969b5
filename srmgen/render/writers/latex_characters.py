"""The characters that pdflatex supports, and their LaTeX escapes."""

_GREEK = frozendict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
        """alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau
        upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega""".split(),  # noqa: SIM905
        strict=True,
    )
)
_SYMBOLS = frozendict(
    {
        "≤": "le",
        "≥": "ge",
        "≠": "ne",
        "≈": "approx",
        "∞": "infty",
        "→": "to",
        "∑": "sum",
        "∈": "in",
        "√": "surd",
        "×": "times",
        "±": "pm",
        "✓": "checkmark",
    }
)
# The replacement for each character in math mode.
MATH_COMMANDS = frozendict(
    {character: f"\\{name}" for character, name in (_GREEK | _SYMBOLS).items()} | {"−": "-"}
)

ESCAPES = str.maketrans(
    {chr(code): " " for code in (*range(32), *range(127, 160))}
    | {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"${command}$" for character, command in MATH_COMMANDS.items()}
    # LaTeX would parse a bracket or asterisk as an argument of a preceding \\ or \item.
    | {"[": "{[}", "]": "{]}", "*": "{*}", "\\": r"\textbackslash{}", "~": r"\textasciitilde{}"}
    | {"^": r"\textasciicircum{}", "<": r"\textless{}", ">": r"\textgreater{}", "`": r"\textasciigrave{}"}
    | {"‘": "`", "’": "'", "“": "``", "”": "''", "…": r"\dots{}", "\N{NO-BREAK SPACE}": "~"}
)

# Matches a character that the T1 fonts lack. They cover Latin-1, most of Latin Extended-A and punctuation.
UNSUPPORTED_CHARACTER = "[^\x00-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-žȘ-ț–—‘’“”„…•€−≤≥≠≈∞→∑∈√✓]"
