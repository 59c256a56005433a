"""The languages that are profiled, and what their grammars call a loop and a function."""

from typing import Any

from msgspec import Struct

Rule = dict[str, Any]


class Language(Struct, frozen=True):
    grammar: str
    loops: Rule
    functions: Rule


def _kinds(names: str) -> Rule:
    return {"any": [{"kind": name} for name in names.split()]}


def _either(*rules: Rule) -> Rule:
    return {"any": list(rules)}


def _call(field: str, names: str, kind: str = "call") -> Rule:
    return {"kind": kind, "has": {"field": field, "regex": f"^({names.replace(' ', '|')})$"}}


def _with_body(names: str) -> Rule:
    """Leaves out the bare signatures of interfaces and abstract classes."""
    return {**_kinds(names), "has": {"field": "body", "regex": ""}}


_C_LOOPS = "for_statement while_statement do_statement"


def _script(grammar: str, class_field: str) -> Language:
    for_each = {
        "kind": "call_expression",
        "has": {"field": "function", **_call("property", "forEach", "member_expression")},
    }
    named_value = {
        **_kinds("arrow_function function_expression"),
        "inside": _kinds(f"variable_declarator assignment_expression export_statement pair {class_field}"),
    }
    return Language(
        grammar,
        _either(_kinds(f"{_C_LOOPS} for_in_statement"), for_each),
        _either(_kinds("function_declaration generator_function_declaration method_definition"), named_value),
    )


PYTHON = Language("python", _kinds("for_statement while_statement"), _kinds("function_definition"))

_RUBY_ITERATORS = (
    "each each_with_index each_with_object each_pair each_key each_value each_slice each_cons each_line "
    "each_char find_each reverse_each times upto downto step loop map flat_map"
)
_ELIXIR_ITERATORS = r"for (Enum|Stream)\.(each|map|flat_map|reduce|reduce_while|map_reduce)"

_LANGUAGES = {
    "py pyw": PYTHON,
    "js jsx mjs cjs": _script("javascript", "field_definition"),
    "ts mts cts": _script("typescript", "public_field_definition"),
    "tsx": _script("tsx", "public_field_definition"),
    "go": Language("go", _kinds("for_statement"), _kinds("function_declaration method_declaration")),
    "rs": Language(
        "rust", _kinds("for_expression while_expression loop_expression"), _kinds("function_item")
    ),
    "java": Language(
        "java",
        _kinds(f"{_C_LOOPS} enhanced_for_statement"),
        _with_body("method_declaration constructor_declaration compact_constructor_declaration"),
    ),
    "kt kts": Language(
        "kotlin",
        _kinds("for_statement while_statement do_while_statement"),
        {"kind": "function_declaration", "has": {"kind": "function_body"}},
    ),
    "swift": Language(
        "swift",
        _kinds("for_statement while_statement repeat_while_statement"),
        _with_body("function_declaration init_declaration"),
    ),
    "cs": Language(
        "csharp",
        _kinds(f"{_C_LOOPS} foreach_statement"),
        _with_body("method_declaration constructor_declaration local_function_statement"),
    ),
    "rb rake": Language(
        "ruby",
        _either(
            _kinds("for while until while_modifier until_modifier"),
            {**_kinds("block do_block"), "inside": _call("method", _RUBY_ITERATORS)},
        ),
        _kinds("method singleton_method"),
    ),
    "php": Language(
        "php", _kinds(f"{_C_LOOPS} foreach_statement"), _with_body("function_definition method_declaration")
    ),
    "ex exs": Language(
        "elixir", _call("target", _ELIXIR_ITERATORS), _call("target", "def defp defmacro defmacrop")
    ),
    "c": Language("c", _kinds(_C_LOOPS), _kinds("function_definition")),
    # A header may be either language, and the C++ grammar reads both.
    "cc cpp cxx c++ h hh hpp hxx": Language(
        "cpp", _kinds(f"{_C_LOOPS} for_range_loop"), _with_body("function_definition")
    ),
    "scala": Language(
        "scala", _kinds("for_expression while_expression do_while_expression"), _kinds("function_definition")
    ),
    "dart": Language("dart", _kinds(_C_LOOPS), _kinds("function_body")),
    "lua": Language(
        "lua", _kinds("for_statement while_statement repeat_statement"), _kinds("function_declaration")
    ),
}
_BY_SUFFIX = {suffix: language for suffixes, language in _LANGUAGES.items() for suffix in suffixes.split()}


def language_of(path: str) -> Language | None:
    _, dot, suffix = path.rpartition(".")
    return _BY_SUFFIX.get(suffix.lower()) if dot else None
