import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewhub.analysis.standards import BadStandards, load_pack, parse_standards, schema

OWN = "[rules.mine]\ntitle = 'T'\nwhy = 'W'\nhow = 'H'\n"
MISTAKES = [
    ("extend = 'default'", "`extend`", "Did you mean `extends`?"),
    ("extends = 'ml_research'", "`extends`", "Did you mean `ml-research`?"),
    ("extends = ['default']", "`extends`", "must be text"),
    ("[rules]\nextends = 'vllm'", "`rules.extends`", "Move it above"),
    ("[workflow]\nextends = 'vllm'", "`workflow.extends`", "Move it above"),
    ("[[rules]]\nid = 'a'", "`rules`", "single brackets"),
    ("[rules]\n'test/missing' = 'off'", '`rules."test/missing"`', "Did you mean `tests/missing`?"),
    ("[rules]\nsyntax-error = 'off'", "`rules.syntax-error`", "Did you mean `code/syntax-error`?"),
    ("[rules]\nzzz = 'off'", "`rules.zzz`", "`reviewhub rules` lists them"),
    ("[rules]\n'tests/missing' = 'warn'", '`rules."tests/missing"`', 'Use "on", "off", a severity'),
    ("[rules.'tests/missing']\nseverity = 'P9'", '`rules."tests/missing".severity`', "Use P0, P1"),
    ("[rules.'tests/missing']\npath = 'a'", '`rules."tests/missing".path`', "Did you mean `paths`?"),
    ("[rules.'tests/missing']\ntext = 'a'", '`rules."tests/missing".text`', "a new id"),
    (OWN, "`rules.mine`", "looks for nothing"),
    (OWN.replace("mine", "'My Rule'") + "text = 'a'", '`rules."My Rule"`', "lower case"),
    (OWN.replace("how = 'H'", "text = 'a'"), "`rules.mine.how`", "Add it"),
    (OWN.replace("'T'", repr("T" * 201)), "`rules.mine.title`", "Keep it to 200"),
    (OWN + "text = 'a'\ncommits_need = 'b'", "`rules.mine`", "cannot share a rule"),
    (OWN + "text = ['a', '(?<=b)c']", "`rules.mine.text[2]`", "no lookaround"),
    (OWN + "text = ''", "`rules.mine.text[1]`", "Fill it in"),
    (OWN + 'text = "\\bword\\b"', "`rules.mine.text[1]`", "single quotes"),
    (OWN + "text = 'a'\nenabled = 'maybe'", "`rules.mine.enabled`", "true or false"),
    (OWN + "text = 'a'\npaths = 'src\\a'", "`rules.mine.paths[1]`", "'src/a'"),
    (OWN + "text = 'a'\npaths = 'src/, lib/'", "`rules.mine.paths[1]`", "['src/', 'lib/']"),
    (OWN + "text = 'a'\npaths = '!tests/'", "`rules.mine.paths`", "`exclude`"),
    (OWN + "calls = 'time.sleep()'", "`rules.mine.calls[1]`", "dotted name"),
    (OWN + "imports = 'import os'", "`rules.mine.imports[1]`", "dotted name"),
    (OWN + "code = 'f(('", "`rules.mine.code[1].pattern`", "'sleep($X)'"),
    (OWN + "code = { pattern = 'f($X)', where = { Y = 'a' } }", "`rules.mine.code[1]`", "has no $Y"),
    (OWN + "companions = { paths = 'a', need = 'b' }", "`rules.mine.companions[1].need`", "`needs`?"),
    (OWN + "companions = { paths = 'a', needs = [] }", "`rules.mine.companions[1].needs`", "at least one"),
    ("[checklists.a]\nquestion = 'Q?'", "`checklists.a.question`", "Did you mean `questions`?"),
    ("[areas.Docs]\ntags = 'a'", "`areas.Docs.tags`", "`title_tags`"),
    ("[areas.'?']", '`areas."?"`', "Rename it"),
    ("[workflow]\npatience_days = '1 week'", "`workflow.patience_days`", "whole number of days"),
    ("[workflow]\nci_timeout_hours = 0", "`workflow.ci_timeout_hours`", "hours, from 1 to 3,650"),
    ("[rules.tests/missing]", "line 1", '[rules."pr/size"]'),
    ("```toml\n[rules]\n```", "line 1", "Markdown fences"),
    ("\nextends =\xa0'vllm'", "line 2", "no-break"),
    ("extends = \u201cvllm\u201d", "line 1", "curly quotes"),
    ("extends = vllm", "line 1", "text in quotes"),
    (OWN + 'text = "\\d+"', "line 5", "single quotes"),
    ("[rules]\n[rules]", "line 2", "once"),
    ("a = " + "[" * 5_000, "nested too deeply", "the right file"),
]


def refusal(text):
    with pytest.raises(BadStandards) as caught:
        parse_standards(text)
    return str(caught.value)


@pytest.mark.parametrize(("text", "key", "advice"), MISTAKES, ids=[key for _, key, _ in MISTAKES])
def test_a_mistake_is_named_with_its_key_and_a_suggestion(text, key, advice):
    message = refusal(text)

    assert message.startswith(".reviewhub.toml")
    assert key in message
    assert advice in message


def test_many_mistakes_are_still_one_short_line():
    assert refusal("".join(f"key{number} = 1\n" for number in range(50))).endswith("And 47 more.")


def test_a_misspelt_pack_gets_a_suggestion():
    with pytest.raises(BadStandards, match="Did you mean `vllm`"):
        load_pack("vLLM")


TABLES = (schema.FileSpec, schema.RuleSpec, schema.CodeSpec, schema.CompanionSpec, schema.WorkflowSpec)
KEYS = st.sampled_from(sorted({key for table in TABLES for key in table.model_fields})) | st.text(max_size=3)
WORDS = st.text(max_size=8) | st.text("$AX_(){}[]*!/\\.,:=# \n", max_size=8) | st.sampled_from(["off", "P1"])
VALUES = st.recursive(
    WORDS.map(json.dumps) | st.sampled_from(["1", "-1", "nan", "true", "2020-01-01", "9" * 5_000]),
    lambda values: (
        st.lists(values, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | st.builds(lambda key, value: f"{{ {json.dumps(key)} = {value} }}", KEYS, values)
    ),
    max_leaves=4,
)
HEADINGS = st.sampled_from(["", "[rules]\n", OWN, "[checklists.a]\n", "[areas.a]\n", "[workflow]\n"])
NEAR_MISSES = st.builds(lambda top, key, value: f"{top}{json.dumps(key)} = {value}", HEADINGS, KEYS, VALUES)
PATTERNS = st.builds(
    lambda key, word: f"{OWN}calls = 'a'\n{key} = {json.dumps(word)}",
    st.sampled_from(["text", "code", "paths"]),
    WORDS,
)


@settings(max_examples=400)
@given(st.text(st.characters(exclude_categories=())) | NEAR_MISSES | PATTERNS)
def test_no_text_raises_anything_but_one_printable_line(text):
    problem = ""
    try:
        parse_standards(text)
    except BadStandards as error:
        problem = str(error)

    assert problem.isprintable()
    assert len(problem) < 3_000
