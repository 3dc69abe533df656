from importlib.util import find_spec

import pytest
from sacrebleu import BLEU

from smt.core.errors import SmtError
from smt.evaluation import score_translations

CHINESE = "请在 Microsoft Windows 上打开 LibreOffice Writer 文档。"
JAPANESE = "Microsoft Windows で LibreOffice の文書を開きます。"
TIBETAN = "ང་བོད་སྐད་སློབ་ཀྱི་ཡོད།"
THAI = "ฉันใช้ Microsoft Windows"
GERMAN = "Er sagte 你好世界你好 und ging."


@pytest.mark.parametrize(
    ("text", "languages", "tokenizer"),
    [
        (CHINESE, ["zh", "zh_CN", "zh-Hant", "Chinese", "zho", "yue", "target", None], "zh"),
        (JAPANESE, ["ja", "ja-JP", "Japanese (Japan)", None], "char"),
        (TIBETAN, ["bo", "dz", "xct", None], "char"),
        (THAI, ["th", None], "char"),
        ("ខ្ញុំរៀនភាសាខ្មែរ", ["km", None], "char"),
        ("ຂ້ອຍຮຽນພາສາລາວ", ["lo", None], "char"),
        ("မြန်မာစာသင်တယ်", ["my", None], "char"),
        ("나는 학교에서 한국어를 배웁니다.", ["ko", None], "13a"),
        (GERMAN, ["de", "German"], "13a"),
        ("The sign for water is 水.", ["en", None], "13a"),
    ],
)
def test_the_tokeniser_suits_the_language_or_else_the_script(text, languages, tokenizer):
    for language in languages:
        bleu = score_translations([text], [text], language=language, intervals=False).bleu
        assert f"tok:{tokenizer}|" in bleu.signature, language
        assert bleu.value == pytest.approx(100)


def test_chinese_scores_as_in_sacrebleu():
    translation = CHINESE.replace("打开", "开启")
    ours = score_translations([translation], [CHINESE], language="zh-CN", intervals=False)
    assert ours.bleu.value == BLEU(trg_lang="zh").corpus_score([translation], [[CHINESE]]).score


@pytest.mark.skipif(bool(find_spec("MeCab")), reason="MeCab is installed")
def test_a_missing_tokeniser_gives_its_install_command():
    with pytest.raises(SmtError, match=r"sacrebleu\[ja\]"):
        score_translations([JAPANESE], [JAPANESE], tokenize="ja-mecab")
