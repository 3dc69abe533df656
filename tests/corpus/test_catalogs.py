import shutil
import subprocess

import pytest

from smt.core.errors import InputError
from smt.corpus import open_corpus

ARABIC = "n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5"
RUSSIAN = "n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2"
VALID = {
    '#note\n#-----\nmsgid "a"\nmsgstr "b" # more\n': ("a", "b"),
    'msgid "a"\nmsgstr "T\\303\\274r \\x41-\\a\\\\n"\n': ("a", "Tür A-\a\\n"),
    'msgid "a" "b" msgstr "c"\n': ("ab", "c"),
    'msgctxt"x"\nmsgid\t"a"\nmsgstr\n"b\\\nc"\n': ("a", "bc"),
    'domain "messages"\nmsgid "a"\nmsgstr "b\u2028# \\"c\\""\n': ("a", 'b\u2028# "c"'),
    '#, fuzzy\n#~ msgid "x"\n#~ msgstr "y"\n\n# fuzzy\nmsgid "a"\nmsgstr "b"\n': ("a", "b"),
    '#, c-format\nmsgid "%<PRIu64> of %d"\nmsgstr "%<PRIu64> von %Id"\n': (
        "%<PRIu64> of %d",
        "%<PRIu64> von %Id",
    ),
}


def header(*fields):
    lines = "".join(f'"{field}\\n"\n' for field in fields)
    return f'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n{lines}\n'


def plurals(count, rule):
    forms = "".join(f'msgstr[{n}] "form {n}"\n' for n in range(count))
    top = header(f"Plural-Forms: nplurals={count}; plural={rule};")
    return f'{top}msgid "one"\nmsgid_plural "many"\n{forms}'


@pytest.mark.parametrize("text", VALID)
def test_valid_catalogues(read, text):
    assert read(header() + text) == [VALID[text]]


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs GNU gettext")
@pytest.mark.parametrize("order", ["little", "big"])
@pytest.mark.parametrize("text", VALID)
def test_what_msgfmt_compiles_gives_the_same_pairs(read, saved, text, order):
    command = ["msgfmt", f"--endianness={order}", "-o", "-", saved(header() + text)]
    assert read(subprocess.run(command, capture_output=True, check=True).stdout) == [VALID[text]]


@pytest.mark.parametrize(
    ("count", "rule", "one", "many"),
    [
        (6, ARABIC, 1, 3),
        (3, RUSSIAN, 0, 2),
        (4, "(n%100==1 ? 1 : n%100==2 ? 2 : n%100==3 || n%100==4 ? 3 : 0)", 1, 0),
        (1, "0", 0, 0),
        (2, "EXPRESSION", 0, 1),
    ],
)
def test_plurals_follow_the_header(read, count, rule, one, many):
    assert read(plurals(count, rule)) == [("one", f"form {one}"), ("many", f"form {many}")]


@pytest.mark.parametrize("rule", ["exit()", "n/0", "9**9**9", "(" * 400 + "n" + ")" * 400])
def test_a_rule_that_is_not_arithmetic_is_not_run(read, rule):
    with pytest.raises(InputError, match="no Plural-Forms header explains"):
        read(plurals(3, rule))


def test_options_turn_a_catalogue_but_do_not_relabel_it(saved):
    path = saved(header("Language: de_DE") + 'msgid "dog"\nmsgstr "Hund"\n')
    assert list(open_corpus(path, source="de").pairs()) == [("Hund", "dog")]
    assert open_corpus(path, source="en", target="de").source_language == "en"
    for options in ({"target": "fr"}, {"source": "en", "target": "fr"}):
        with pytest.raises(InputError, match="is de_DE, and not fr"):
            open_corpus(path, **options)
