from importlib.util import find_spec

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefloop.common.errors import CorefloopError
from corefloop.corpus.document import Span
from corefloop.corpus.entity_names import naming_span
from corefloop.corpus.formats import read_documents
from corefloop.corpus.formats.jsonl import from_record, to_record
from corefloop.corpus.language_check import other_language
from corefloop.corpus.languages import language_code
from corefloop.corpus.quotations import any_quotation_marks
from corefloop.corpus.tokenising import tokenise

SENTENCES = {
    "nl": ["Dhr. J. Smit huurt o.a. de schuur.", "„Is hij 's avonds thuis?” vroeg zij.", "Nee!"],
    "de": ["Sie zahlt am 3. Mai z.B. die Miete.", "„Er kommt.“", "Das Haus ist alt."],
    "zh": ["王芳在2024年租了IBM的房子。", "她说：“房租很贵。”", "他同意吗？"],
    "he": ["דנה שכרה את הדירה מ-Acme.", "היא שִׁלְּמָה בזמן."],
    "ar": ["استأجرت ليلى الشقة.", "هل دفعت الإيجار؟", "نعم، دفعته."],
}


def text_in(language):
    return ("" if language == "zh" else " ").join(SENTENCES[language])


@pytest.mark.parametrize("language", SENTENCES)
def test_sentences_end_where_the_language_ends_them(language):
    document = tokenise("a", text_in(language), language=language)
    assert list(map(document.words, document.sentence_spans)) == SENTENCES[language]
    assert from_record(to_record(document)) == document


def test_the_languages_own_tokeniser_is_used():
    assert tokenise("a", "l'homme", language="fr").tokens == ("l'", "homme")
    assert tokenise("a", "在2024年IBM", language="zh").tokens == ("在", "2024", "年", "IBM")


@given(
    st.sampled_from(sorted(SENTENCES)),
    st.text("".join(map(text_in, SENTENCES)) + "\n\u200f\u3000\u0301😀", max_size=60),
)
def test_tokens_cover_all_but_white_space_at_exact_offsets(language, text):
    document = tokenise("a", text, language=language)
    assert tuple(text[start:end] for start, end in document.offsets) == document.tokens
    assert "".join(document.tokens) == "".join(text.split())


def test_codes_are_read_as_people_type_them():
    assert list(map(language_code, ["NL", "nl-BE", "zh_CN", "no", "en-GB"])) == [
        "nl",
        "nl",
        "zh",
        "nb",
        "en",
    ]
    for wrong in ("dutch", "qq", "", "../en"):
        with pytest.raises(CorefloopError, match="Give a code such as nl"):
            language_code(wrong)


@pytest.mark.parametrize(("code", "package"), [("ja", "sudachipy"), ("th", "pythainlp")])
def test_a_tokeniser_works_or_names_the_package_that_it_needs(code, package):
    if find_spec(package):
        assert language_code(code) == code
    else:
        with pytest.raises(CorefloopError, match=f"(?i){package}"):
            language_code(code)


def test_an_entity_is_not_named_by_a_pronoun_and_names_follow_pronouns():
    document = tokenise("a", "Zij kwam. De huurder, Mara, zag haar huis.", language="nl")
    entity = Span(0, 1), Span(3, 5), Span(6, 7), Span(9, 10)
    document = document.labelled((entity,))
    assert naming_span(document, entity) == Span(6, 7)
    assert naming_span(document, (entity[0], entity[3])) is None


@pytest.mark.parametrize("marks", ["„“", "„”", "«»", "»«", "“”", '""', "「」"])
def test_any_languages_quotation_marks_are_followed(marks):
    document = tokenise("a", f"a {marks[0]} b {marks[1]} c", language="xx")
    assert [count % 2 for count in any_quotation_marks(document)] == [0, 1, 1, 0, 0]


def test_only_text_that_is_plainly_in_another_language_is_noticed():
    dutch = "De huurder betaalt de huur elke maand op tijd, en zij houdt het huis schoon. " * 2
    english = "The tenant pays the rent on time each month, and she keeps the house clean. "
    assert [other_language(dutch, code) for code in ("en", "nl", "xx")] == ["nl", None, None]
    assert other_language(english * 2, "nl") == "en"
    assert other_language(text_in("zh") * 2, "en") == "zh"
    for unclear in ("Zij kwam.", "12 34 " * 99, english * 40 + dutch):
        assert other_language(unclear, "en") is None


def test_no_real_contract_is_taken_for_another_language(test_data):
    paths = sorted((test_data / "corpora" / "cuad" / "txt").iterdir())
    assert [p.name for p in paths if other_language(p.read_text(), "en")] == []
    novels = read_documents([test_data / "corpora" / "openboek" / "coref"]).documents
    assert {other_language(novel.surface[0], "en") for novel in novels} == {"nl"}
    assert {other_language(novel.surface[0], "nl") for novel in novels} == {None}
