"""The languages that are profiled, and what their grammars call a loop, a function and a comment."""

from typing import Any

from msgspec import Struct

# An ast-grep rule. Rules here look down the tree only: finding a node's parent starts at the root.
Rule = dict[str, Any]


def kinds(names: str) -> Rule:
    return {"any": [{"kind": name} for name in names.split()]}


class Language(Struct, frozen=True):
    grammar: str
    loops: Rule
    functions: Rule
    prose: Rule


def _language(
    grammar: str, loops: str | Rule, functions: str | Rule, prose: str | Rule = "comment"
) -> Language:
    return Language(
        grammar, *(kinds(rule) if isinstance(rule, str) else rule for rule in (loops, functions, prose))
    )


def _either(*rules: Rule) -> Rule:
    return {"any": list(rules)}


def _having(names: str, field: str, rule: Rule) -> Rule:
    return {**kinds(names), "has": {"field": field, **rule}}


def _named(names: str) -> Rule:
    return {"regex": f"^({'|'.join(names.split())})$"}


def _with_body(names: str) -> Rule:
    """Leaves out the bare signatures of interfaces and abstract classes."""
    return _having(names, "body", {"regex": ""})


_C_LOOPS = "for_statement while_statement do_statement"
_RUBY_ITERATORS = (
    "each each_with_index each_with_object each_pair each_key each_value each_slice each_cons each_line "
    "each_char find_each reverse_each times upto downto step loop map flat_map"
)
_ELIXIR_ITERATORS = "for (Enum|Stream).(each|map|flat_map|reduce|reduce_while|map_reduce)"


def _script(grammar: str, class_field: str) -> Language:
    for_each = _having(
        "call_expression", "function", _having("member_expression", "property", _named("forEach"))
    )
    # A function that is only passed to a call is a callback, not a helper.
    function_value = {
        **kinds(f"variable_declarator assignment_expression export_statement pair {class_field}"),
        "has": kinds("arrow_function function_expression"),
    }
    return _language(
        grammar,
        _either(kinds(f"{_C_LOOPS} for_in_statement"), for_each),
        _either(
            kinds("function_declaration generator_function_declaration method_definition"), function_value
        ),
    )


PYTHON = _language(
    "python",
    "for_statement while_statement",
    "function_definition",
    _either({"kind": "comment"}, {"kind": "string", "regex": "^[a-zA-Z]*(\"\"\"|''')"}),
)

_LANGUAGES = {
    "py pyw": PYTHON,
    "js jsx mjs cjs": _script("javascript", "field_definition"),
    "ts mts cts": _script("typescript", "public_field_definition"),
    "tsx": _script("tsx", "public_field_definition"),
    "go": _language("go", "for_statement", "function_declaration method_declaration"),
    "rs": _language(
        "rust",
        "for_expression while_expression loop_expression",
        "function_item",
        "line_comment block_comment",
    ),
    "java": _language(
        "java",
        f"{_C_LOOPS} enhanced_for_statement",
        _with_body("method_declaration constructor_declaration compact_constructor_declaration"),
        "line_comment block_comment",
    ),
    "kt kts": _language(
        "kotlin",
        _either(
            kinds("for_statement while_statement do_while_statement"),
            {
                "kind": "call_expression",
                "has": {"kind": "navigation_expression", "regex": r"\.forEach(Indexed)?$"},
            },
        ),
        {"kind": "function_declaration", "has": {"kind": "function_body"}},
        "line_comment multiline_comment",
    ),
    "swift": _language(
        "swift",
        "for_statement while_statement repeat_while_statement",
        _with_body("function_declaration init_declaration"),
        "comment multiline_comment",
    ),
    "cs": _language(
        "csharp",
        f"{_C_LOOPS} foreach_statement",
        _with_body("method_declaration constructor_declaration local_function_statement"),
    ),
    "rb rake": _language(
        "ruby",
        _either(
            kinds("for while until while_modifier until_modifier"),
            {
                "all": [
                    _having("call", "block", {"regex": ""}),
                    _having("call", "method", _named(_RUBY_ITERATORS)),
                ]
            },
        ),
        "method singleton_method",
    ),
    "php": _language(
        "php", f"{_C_LOOPS} foreach_statement", _with_body("function_definition method_declaration")
    ),
    "ex exs": _language(
        "elixir",
        _having("call", "target", _named(_ELIXIR_ITERATORS)),
        _having("call", "target", _named("def defp defmacro defmacrop")),
    ),
    "c": _language("c", _C_LOOPS, "function_definition"),
    # A header may be either language, and the C++ grammar reads both.
    "cc cpp cxx h hh hpp hxx": _language(
        "cpp", f"{_C_LOOPS} for_range_loop", _with_body("function_definition")
    ),
    "scala": _language(
        "scala",
        "for_expression while_expression do_while_expression",
        "function_definition",
        "comment block_comment",
    ),
    "dart": _language("dart", _C_LOOPS, "function_body"),
}
_BY_SUFFIX = {suffix: language for suffixes, language in _LANGUAGES.items() for suffix in suffixes.split()}


def language_of(path: str) -> Language | None:
    _, dot, suffix = path.rpartition(".")
    return _BY_SUFFIX.get(suffix.lower()) if dot else None
