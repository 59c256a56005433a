import pytest

from bot.analysis.code.complexity import grade

C = """
int declared(void);
int one(void) { for (;;) { while (a) { do { b(); } while (c); } } }
int two(void) { for (;;) {} /* for (;;) { for (;;) {} } */ }
"""
SCRIPT = """
function one() { for (const a of b) { while (c) { d.forEach((e) => e); } } }
const two = () => { for (;;) {} return items.map((item) => item); };
"""
# Each has two functions with bodies, a loop in a loop in a loop, and a loop by itself.
SAMPLES = {
    "a.py": """
        def one():
            for a in b:
                while c:
                    for d in e:
                        pass
        class K:
            async def two(self):
                for a in b:
                    print([c for c in a], "for x in y: for z in x")
    """,
    "a.js": SCRIPT,
    "a.ts": SCRIPT + "interface I { three(): void }",
    "a.tsx": SCRIPT + "const view = <p onClick={() => go()} />;",
    "a.go": "package p\nfunc one() { for { for a := range b { for c {} } } }\nfunc (t T) two() { for {} }",
    "a.rs": "fn one() { for a in b { while c { loop {} } } }\ntrait T { fn x(); fn two() { loop {} } }",
    "A.java": "abstract class A { A() { for (;;) for (int a : b) while (c) {} }\n"
    "void two() { do {} while (a); } abstract void x(); }",
    "A.kt": "fun one() {\n for (a in b) { while (c) { d.forEach { e(it) } } }\n}\n"
    "interface I {\n fun x()\n fun two() {\n do { } while (a)\n }\n}",
    "A.swift": "func one() { for a in b { while c { repeat { } while d } } }\n"
    "struct S { init() { do { for a in b {} } } }\nprotocol P { func x() }",
    "A.cs": "abstract class A { void One() { foreach (var a in b) for (;;) while (c) {} }\n"
    "int Two() { for (;;) {} } public abstract void X(); }",
    "a.rb": "def one\n a.each do |b|\n while c\n 3.times { d }\n end\n end\nend\n"
    "def self.two\n a.map { |b| b }.each { |c| c.map }\nend",
    "a.php": "<?php function one() { foreach ($a as $b) { for (;;) { while ($c) {} } } }\n"
    "abstract class A { function two() { for (;;) {} } abstract function x(); }",
    "a.ex": "defmodule A do\n def one do\n for a <- b do\n Enum.each(a, fn c -> for d <- c, do: d end)\n end\n end\n"
    " defp two(a), do: a |> Enum.map(& &1) |> Enum.each(& &1)\nend",
    "a.c": C,
    "a.H": C,
    "a.cpp": "void one() { for (auto a : b) { for (;;) { while (c) {} } } }\n"
    "struct S { S() = default; void two() { for (;;) {} } };",
    "A.scala": "object A { def one() = { for (a <- b) { while (c) { for (d <- e) f() } } }\n"
    "def two() = { while (a) b() } }",
    "a.dart": "void one() { for (var a in b) { while (c) { for (;;) {} } } }\nclass A { two() { for (;;) {} } }",
}


@pytest.mark.parametrize("path", SAMPLES)
def test_counts_functions_and_nested_loops(profile_of, path):
    found = profile_of(SAMPLES[path], path)
    assert (found.functions, found.nested_loops) == (2, 2)
    assert (found.pattern_type, found.special_notes, found.recommended_skill) == ("other", (), None)


@pytest.mark.parametrize("path", SAMPLES)
def test_a_lookback_in_a_comment_does_not_count(profile_of, path):
    comment = "#" if path.endswith((".py", ".rb", ".ex")) else "//"
    opening = "<?php\n" if path.endswith(".php") else ""
    assert profile_of(f"{opening}{comment} é lookback = 900\nlookback = 30\n", path).lookback_days == 30


@pytest.mark.parametrize(("text", "lines"), [("", 0), ("a", 1), ("a\n", 1), ("a\r\n\r\nb", 3), ("a\rb\r", 2)])
def test_counts_lines(profile_of, text, lines):
    assert profile_of(text).lines == lines


@pytest.mark.parametrize(
    ("path", "text", "days"),
    [
        ("a.py", "start = end - timedelta(days=1_000)", 1000),
        ("a.py", "start = end - dt.timedelta(365 * 2)", 730),
        ("a.py", "years = 3\nstart = end - timedelta(days=int(365.25 * years))", 1095),
        ("a.py", "P = {'span': 600}\nstart = day - pd.Timedelta(days=P['span'] + 50)", 650),
        ("a.py", "def load(n: int = 120):\n    return now - timedelta(days=n)", 120),
        ("a.py", "start = day - timedelta(days=options.get('span', 45))", 45),
        ("a.py", "start = day - pd.DateOffset(years=2)", 730),
        ("a.py", "start = day - pd.Timedelta('90D')", 90),
        ("a.py", "start = day - timedelta(weeks=4)", 28),
        ("a.py", "bars = stock.history(period='6mo')", 180),
        ("a.py", "LOOKBACK_DAYS: int = 250", 250),
        ("a.py", "lookback_years = 2", 730),
        ("a.py", "start = day - timedelta(days=unknown)", 0),
        ("a.py", "expires = now + datetime.timedelta(days=365)", 0),
        ("a.py", "start = now - timedelta(seconds=900)", 0),
        ("a.py", "LOOKBACK_MINUTES = 900", 0),
        ("a.py", '"""Uses timedelta(days=900)."""', 0),
        ("a.py", "smooth = sensor.rolling(900).mean()", 0),
        ("a.js", "const from = dayjs().subtract(6, 'months');", 180),
        ("a.js", "from.setDate(from.getDate() - 120);", 120),
        ("a.ts", "const SPAN = 700; const from = subDays(new Date(), SPAN);", 700),
        ("a.go", "package p\nvar from = now.AddDate(0, 0, -400)", 400),
        ("a.go", "package p\nvar from = now.AddDate(-2, 0, 0)", 730),
        ("a.rs", "const LOOKBACK_DAYS: i64 = 600;", 600),
        ("a.rs", "fn f() { let from = now - chrono::Duration::days(150); }", 150),
        ("A.java", "class A { LocalDate from = today.minusYears(2); }", 730),
        ("A.cs", "var from = DateTime.Today.AddDays(-200);", 200),
        ("A.cs", "var until = DateTime.Today.AddDays(200);", 0),
        ("A.swift", "let from = calendar.date(byAdding: .day, value: -30, to: now)", 30),
        ("a.rb", "where(created_at: 18.months.ago..)", 540),
        ("a.php", "<?php $from = strtotime('-90 days');", 90),
        ("a.ex", "from = Date.add(today, -365)", 365),
        ("a.c", "#define LOOKBACK_DAYS 750", 750),
    ],
)
def test_lookback_days(profile_of, path, text, days):
    assert profile_of(text, path).lookback_days == days


@pytest.mark.parametrize(
    ("indicator", "last_low", "last_medium"),
    [("lines", 199, 400), ("nested_loops", 0, 1), ("lookback_days", 99, 500), ("functions", 2, 5)],
)
def test_the_bands_of_each_indicator(indicator, last_low, last_medium):
    others = {"lines": 0, "nested_loops": 0, "lookback_days": 0, "functions": 0}
    others["functions" if indicator == "lines" else "lines"] = 1000
    values = (last_low, last_low + 1, last_medium, last_medium + 1)
    assert [grade(**others | {indicator: value}) for value in values] == ["low", "medium", "medium", "high"]


def test_one_indicator_alone_does_not_raise_the_grade():
    assert grade(lines=5000, nested_loops=0, lookback_days=0, functions=0) == "low"
