"""OCR, editions, subtitles, news exports and Wikipedia's markup."""

import random

import pytest

from wordstab.errors import InputError
from wordstab.ingest.corpora.formats import news

from small_corpora import FIRST, NINE, SECOND


def alto(*lines, top=""):
    body = "".join(f"<TextLine>{line}</TextLine>" for line in lines)
    return (
        '<?xml version="1.0"?><!-- scan --><alto><Description><fileName>p.tif</fileName>'
        f"</Description><TopMargin>{top}</TopMargin><TextBlock>{body}</TextBlock></alto>"
    )


def strings(words):
    return "<SP/>".join(f'<String CONTENT="{word}"/>' for word in words.split())


def reading(text, index=""):
    return f"<TextEquiv{index}><PlainText>x</PlainText><Unicode>{text}</Unicode></TextEquiv>"


def line(text):
    return f"<TextLine>{reading(text)}</TextLine>"


def page(body):
    return f"<PcGts><Metadata><Creator>scanner</Creator></Metadata><Page>{body}</Page></PcGts>"


def tei(body):
    return f"<TEI><teiHeader><title>No</title></teiHeader><text><body>{body}</body></text></TEI>"


START, REST = strings("The boats left the"), strings("Gulls followed the boats.")
PART = '<String CONTENT="{}" SUBS_TYPE="HypPart{}" SUBS_CONTENT="harbour."/>'
A, B = "The boats left the harbour.", "Gulls followed the boats."
ROLLING = " align:start position:0%\n"
FILES = {
    "abbyy-alto.xml": alto(
        START + PART.format("har", 1) + "<HYP/>", PART.format("bour.", 2) + REST
    ),
    "hyp-alto.xml": alto(START + strings("har") + '<HYP CONTENT="-"/>', strings("bour.") + REST),
    "head-alto.xml": alto(
        f'<String CONTENT="{A}"/>', REST, top=f"<TextBlock><TextLine>{START}</TextLine></TextBlock>"
    ),
    "transkribus.xml": page(
        '<ReadingOrder><OrderedGroup><RegionRefIndexed index="1" regionRef="b"/>'
        '<RegionRefIndexed index="0" regionRef="a"/></OrderedGroup></ReadingOrder>'
        f'<TextRegion id="n" custom="structure {{type:page-number;}}">{line("12")}</TextRegion>'
        f'<TextRegion id="b">{line(B)}{reading("")}</TextRegion>'
        f'<TextRegion id="a">{line("The boats left the har¬")}{line("bour.")}'
        f"{reading(A)}</TextRegion>"
    ),
    "ocr-d.xml": page(
        "<TextRegion><TextLine>"
        + "".join(f"<Word>{reading(word)}</Word>" for word in A.split())
        + "</TextLine><TextLine>"
        + reading("Gu11s", ' index="2"')
        + reading(B, ' index="1"')
        + "</TextLine></TextRegion>"
    ),
    "nested.xml": page(
        f"<TextRegion><TextRegion>{reading(A)}</TextRegion>{reading(A)}</TextRegion>"
        f"<TableRegion><TableCell>{line(B)}</TableCell></TableRegion>"
    ),
    "hyphens.xml": tei(
        '<p>The boats left the har-\n<pb break="no"/><fw>12</fw><lb break="no"/>bour.\n'
        'Gulls <hi>fol</hi><pc force="weak">¬</pc> <lb break="no"/>lowed the boats.</p>'
    ),
    "parlamint.xml": tei(
        '<u><seg>The boats left<gap reason="inaudible"><desc>off</desc></gap>the harbour.</seg></u>'
        "<incident>A bell rings</incident><note>Chair</note>"
        "<u>Gulls <surplus>Gulls</surplus> followed<vocal><desc>Laughs</desc></vocal>the boats.</u>"
    ),
    "a.srt": "1\n00:00:01,000 --> 00:00:03,200\n{\\an8}The boats left\n\n"
    '2\n00:00:03,200 --> 00:00:04,000\n<font color="red">the harbour.</font>\n'
    f"3\n00:00:04,000 --> 00:00:05,000 X1:4\n- {B}",
    "vtt.txt": "WEBVTT - Port\n\nSTYLE\n::cue { color: red }\n\nfirst\n00:01.000 --> 00:03.200\n"
    f"<v.loud Ann Lee>{A}</v>\n\nNOTE checked\ntwice\n\nb-2\n00:03.400 --> 00:05.000\n{B}\n\n"
    "c-3\n00:06.000 --> 00:07.000\n♪\n",
    "youtube.vtt": "WEBVTT\nKind: captions\nLanguage: en\n\n"
    f"00:00:00.160 --> 00:00:02.310{ROLLING} \nThe<00:00:00.480><c> boats</c><c> left</c>\n\n"
    f"00:00:02.310 --> 00:00:02.320{ROLLING}The boats left\n \n\n"
    f"00:00:02.320 --> 00:00:04.950{ROLLING}The boats left\nthe<00:00:02.640><c> harbour.</c>\n\n"
    f"00:00:04.950 --> 00:00:04.960{ROLLING}the harbour.\n \n\n"
    f"00:00:04.960 --> 00:00:06.000{ROLLING}the harbour.\n{B}\n",
    "a.sbv": f"0:00:01.000,0:00:03.000\n{A}\n\n0:00:03.000,0:00:05.000\n{B}\n",
    "a.ass": "[Script Info]\nTitle: Port\n\n[Events]\nFormat: Layer, Start, End, Text\n"
    "Dialogue: 0,0:00:01.00,0:00:03.00,Default,Ann,0,0,0,,{\\i1}The boats left\\Nthe harbour.\n"
    f"Dialogue: 0,0:00:03.00,0:00:05.00,Default,,0,0,0,,{B}\n",
}
ARTICLES = [("Fleet sails", A, 1), ("Birds return", B, 2)]
EXPORTS = {
    "nexis": "Download Request: Items 1-2\n"
    + "".join(
        f"\n{' ' * 30}{n} of 2 DOCUMENTS\n\n{' ' * 30}The Gazette\n\n{' ' * 20}March 3, 2010\n"
        f"{' ' * 20}Late Edition\n\n{title}\n\nBYLINE: Ann\nLee\n\nLENGTH: 5 words\n\n"
        + text.replace(" the", "\nthe")
        + f"\n\nLOAD-DATE: March 4, 2010\n\nJOURNAL-CODE: GZ\n\n{' ' * 20}Copyright 2010 Gazette\n"
        for title, text, n in ARTICLES
    ),
    "nexis uni": "".join(
        f"\n{title}\nThe Gazette\nMarch 3, 2010\n\nCopyright 2010 Gazette All Rights Reserved\n"
        f"Section:\xa0NEWS\nLength: 5 words\nBody\n\n{text}\n\nClassification\n\n"
        "Language: ENGLISH\nLoad-Date: March 4, 2010\n\nEnd of Document\n"
        for title, text, _ in ARTICLES
    ),
    "factiva": "".join(
        f"\nNews\n{title}\n\nBy Ann Lee and Joe Poe\n5 words\n3 March 2010\n09:15\nThe Gazette\n"
        f"GAZ\nEnglish\n(c) 2010 Gazette\n\n{text}\n\nDocument GAZ0000020100303e6330000{n}\n"
        for title, text, n in ARTICLES
    )
    + "\nSearch Summary\nText\tboats\n",
    "coded factiva": "".join(
        f"HD {title}\nBY Ann Lee\nWC 5 words\nPD 3 March 2010\nSN The Gazette\nLA English\n"
        f"CY Copyright 2010\nLP\n{text}\nRE uk : United Kingdom\nPUB Gazette Ltd\n"
        f"AN Document GAZ0000020100303e6330000{n}\n\n"
        for title, text, n in ARTICLES
    ),
    "proquest": "".join(
        f"{'_' * 60}\n\n{title}\n\nAuthor: Lee, Ann\n\nAbstract: None available.\n\n"
        f"Full text: {text}\n\nTitle: {title}\n\nPublication title: The Gazette\n\n"
        f"Publication date: Mar 3, 2010\n\nProQuest document ID: {n}\n\n"
        for title, text, n in ARTICLES
    )
    + f"{'_' * 60}\nContact ProQuest\n",
}


@pytest.mark.parametrize("name", FILES)
def test_the_words_alone(read_small, warnings, name):
    assert (read_small(name, FILES[name]).words, warnings()) == (NINE, [])


@pytest.mark.parametrize("archive", EXPORTS)
def test_news_exports(read_small, warnings, archive):
    found = read_small("export.txt", EXPORTS[archive])
    assert (found.words, warnings()) == (["fleet sails", FIRST, "birds return", SECOND], [])
    assert [(each["source"], each["year"]) for each in found.metadata] == [
        ("The Gazette", "2010")
    ] * 2


def test_an_article_in_another_layout_is_named(read_small, warnings):
    assert len(read_small("a.txt", EXPORTS["factiva"].replace("5 words", "", 1)).names) == 1
    assert "Left out 1 article" in warnings()[0]


def test_a_plain_hyphen_at_a_line_end_is_joined_unless_it_is_kept(read_small):
    content = page(f"<TextRegion>{line('The boats left the har-')}{line('bour.')}</TextRegion>")
    assert read_small("a.xml", content).words == [FIRST]
    assert read_small("a.xml", content, join_hyphens=False).words == ["the boats left the har bour"]
    assert read_small("a.xml", tei("<p>har-<lb/>bour</p>"), join_hyphens=True).words == ["harbour"]
    strong = tei('<p>well<pc force="strong">-</pc><lb break="no"/>known</p>')
    assert read_small("a.xml", strong).words == ["well known"]


def test_a_line_that_is_said_twice_stays(read_small):
    said = ["No.", "No.", "Yes,\nsir.", "Go.", "Now."]
    cues = "".join(
        f"{n}\n00:00:0{n},000 --> 00:00:09,000\n{each}\n\n" for n, each in enumerate(said)
    )
    assert read_small("a.srt", cues).words == ["no", "no", "yes sir", "go", "now"]


@pytest.mark.parametrize(
    ("wikitext", "words"),
    [
        (
            "L''''ancre''' et l{{'}}'''ancre''' et l'''ancre'' d'or",
            "l'ancre et l'ancre et l'ancre d'or",
        ),
        ("'''Nature'''{{'s}} '''''own'''''", "nature's own"),
        ("''Life'''s cover", "life's cover"),
        ("[[Bild:A.JPG|mini|Blick vom [[Turm]]]] [[Star Wars: Rebels]]", "star wars rebels"),
        ("Text\n[[分类:软件]]\n", "text"),
        (
            "-{H|zh-cn:甲;zh-tw:乙}-我们使用-{zh-tw:軟體; zh-cn:软件;}-和-{GNU}-",
            "我们 使用 软件 和 gnu",
        ),
        ("-{sr-ec:Београд; sr-el:Beograd}- -{R|Linux}-", "београд linux"),
    ],
)
def test_wikitext(read_small, wikitext, words):
    dump = f"<mediawiki><page><title>A</title><text>{wikitext}</text></page></mediawiki>"
    assert read_small("a.xml", dump).words == [words]


def test_limits(read_small, monkeypatch):
    monkeypatch.setattr("wordstab.ingest.corpora.formats.xml_parsing.MAX_TREE_CHARACTERS", 20)
    monkeypatch.setattr(news, "MAX_ARTICLE_CHARACTERS", 20)
    with pytest.raises(InputError, match="over 20 characters in one <pcgts>"):
        read_small("a.xml", FILES["transkribus.xml"])
    with pytest.raises(InputError, match="line 1: starts an article of over 20"):
        read_small("a.txt", EXPORTS["factiva"])
    with pytest.raises(InputError, match="line 1002: is in a cue of over 1,000 lines"):
        read_small("a.srt", "00:01 --> 00:02\n" + "More\n" * 2000)


@pytest.mark.parametrize("name", FILES | EXPORTS)
def test_a_mangled_file_is_read_or_refused_in_one_line(read_small, name):
    rng, whole = random.Random(name), (FILES | EXPORTS)[name]
    for _ in range(30):
        at = rng.randrange(len(whole))
        noise = "".join(rng.choices('\n\t"<>:/-1a ', k=rng.randint(0, 3)))
        try:
            assert all(
                read_small(name, whole[:at] + noise + whole[at + rng.randint(0, 30) :]).words
            )
        except InputError as error:
            assert "\n" not in str(error)


WORDS = ["The", "boats", "left", "the", "harbour.", "Gulls", "followed", "the", "boats."]


def elements(template, items):
    return "".join(map(template.format, items))


@pytest.mark.parametrize(
    "body",
    [
        "<PARAGRAPH><LINE>{}</LINE><LINE>{}</LINE></PARAGRAPH>".format(
            *(elements('<WORD coords="1,2">{}</WORD>', each) for each in (WORDS[:3], WORDS[3:]))
        ),
        "<par><line><formatting>{}</formatting></line><line><formatting>{}</formatting></line></par>".format(
            *(
                elements("\n<charParams>{}</charParams>", " ".join(each))
                for each in (WORDS[:3], WORDS[3:])
            )
        ),
        "".join(
            "<sentence><tokens>"
            + elements("<token><word>{0}</word><lemma>{0}</lemma><POS>NN</POS></token>", each)
            + "</tokens><parse>(ROOT (S))</parse></sentence>"
            for each in (WORDS[:5], WORDS[5:])
        ),
    ],
    ids=["DjVu", "ABBYY", "CoreNLP"],
)
def test_xml_with_an_element_for_each_word_or_letter(read_small, body):
    assert read_small("a.xml", f"<document>{body}</document>").words == NINE


@pytest.mark.parametrize(
    "markup",
    [
        "<app><lem>boats</lem><wit>A B</wit><rdg>boots</rdg><wit>C</wit></app> left",
        "<app><rdg>boots</rdg> <lem>boats</lem></app> left",
        "<app><note>x</note><rdg>boats</rdg><rdg>boots</rdg></app> left",
        "<app><rdg>boots</rdg><rdgGrp><rdg>bots</rdg><lem>boats</lem></rdgGrp></app> left",
        "<choice><unclear>boats</unclear><unclear>coats</unclear></choice> left",
        "<choice><sic>bots</sic><choice><orig>bates</orig><reg>boats</reg></choice></choice> left",
        'boats<pb break="yes"/>left',
        "boats <figure><binaryObject>R0lGOD</binaryObject></figure> left",
    ],
)
def test_an_edition_gives_one_reading(read_small, markup):
    assert read_small("a.xml", tei(f"<p>The {markup} the harbour.</p>")).words == [FIRST]


def test_alto_is_read_in_its_reading_order(read_small):
    def block(name, text):
        words = "".join(f'<String CONTENT="{word}"/>' for word in text.split())
        return f'<TextBlock ID="{name}"><TextLine>{words}</TextLine></TextBlock>'

    order = '<OrderedGroup><ElementRef REF="b"/><ElementRef REF="group"/></OrderedGroup>'
    blocks = f'{block("c", "last")}<ComposedBlock ID="group">{block("a", "second")}</ComposedBlock>'
    layout = f"<Layout><Page>{blocks}{block('b', 'first')}</Page></Layout>"
    content = f"<alto><ReadingOrder>{order}</ReadingOrder>{layout}</alto>"
    assert read_small("a.xml", content).words == ["first", "second", "last"]


def test_a_wikis_maps_and_included_text_are_no_words(read_small):
    text = (
        'The boats <mapframe>{"type": "x"}</mapframe> left the <includeonly>y</includeonly> harbour'
    )
    article = f"<title>T</title><ns>0</ns><revision><text><![CDATA[{text}]]></text></revision>"
    assert read_small("a.xml", f"<mediawiki><page>{article}</page></mediawiki>").words == [FIRST]


@pytest.mark.parametrize("line", ["9:30 -> 10:30 each day", "9:30 -> 10:30", "9:30,10:30"])
def test_times_among_a_cues_words_are_no_timing(read_small, line):
    content = f"WEBVTT\n\n00:02.000 --> 00:03.000\nIt opens\n{line}\n"
    assert read_small("a.vtt", content).words[0].startswith("it opens 9 30")
