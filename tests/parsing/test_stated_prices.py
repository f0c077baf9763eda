"""Prices in descriptions. All texts are synthetic."""

import random

import pytest

from eventcrawl.parsing.stated_prices import MAX_LENGTH, stated_price

FREE = [
    "Stories and songs. Free.",
    "This is a FREE, all ages show.",
    "Join our free outdoor family concert by the lake.",
    "Admission is free, but please register.",
    "The talk is free and open to the public.",
    "Free entry for everyone",
    "Free admission and free parking!",
    "Free and open to the public.",
    "No cover. Walk-ins are welcome.",
    "**Tickets:** Free\n**Food:** bring your own",
    "Der Eintritt ist frei.",
    "Wir laden zu einer kostenlosen Führung.",
    "Wstęp wolny!",
    "Entrée libre.",
]
ABOUT_SOMETHING_ELSE = [
    "Feel free to bring a chair.",
    "Feel free to attend either day.",
    "The hall has step free entry.",
    "Kids free.",
    "Tickets are $20 for wine club members.",
    "Tickets $45 member",
    "There is a set fee of $13/$14 per glass.",
    "Free parking behind the hall.",
    "Parking is free.",
    "Parking:\nFree",
    "Members | Free",
    "The concert is free jazz at its wildest.",
    "This is an alcohol free event.",
    "A gluten-free class.",
    "Admission is free for members.",
    "Children: free admission.",
    "Free entry before ten.",
    "Admission is not free.",
    "Your ticket includes a free tour.",
    "Your first class is free.",
    "All originals, no cover bands.",
    "Kinder haben freien Eintritt.",
    "Wstęp wolny dla dzieci.",
    "Last year we raised $4,000.",
    "Win a $50 gift card!",
    "Parking is on sale at $18 in advance.",
    "Materials fee:\n$20",
    "Wine has a set fee of $13 per glass.",
    "Vendor fee: $40",
    "https://tickets.example/free?price=$10",
]
PAID = [
    ("Tickets are $15.", 15, 15),
    ("$15 advance, $18 day of show.", 15, 18),
    ("Admission: $8 for adults, $3 for children.", 3, 8),
    ("Tickets $45–$254", 45, 254),
    ("Admission is $15 members, $20 others.", 15, 20),
    ("Tickets are $10 for adults and free for children.", 10, 10),
    ("Tickets start at $25.", 25, None),
    ("Cost:\n$65\nMaterials fee:\n$20", 65, 65),
    ("Fee: $115 + $15 materials", 115, 115),
    ("It is $31 per person, with $6 paid ahead.", 31, 31),
    ("The class is $65 per person ($50 for tuition and $15 for the kit).", 65, 65),
    ("Tickets are $10, and free for children.", 10, 10),
]


@pytest.mark.parametrize("text", FREE)
def test_free_entry_is_read(text):
    assert stated_price(text, "US").is_free


@pytest.mark.parametrize("text", ABOUT_SOMETHING_ELSE)
def test_other_amounts_and_free_things_give_no_price(text):
    assert stated_price(text, "US") is None


@pytest.mark.parametrize(("text", "least", "most"), PAID)
def test_a_stated_price_is_read(text, least, most):
    price = stated_price(text, "US")
    assert (price.min_price, price.max_price, price.is_free) == (least, most, False)


@pytest.mark.parametrize(
    ("text", "country", "amount", "currency"),
    [
        ("Tickets are $12", "CA", 12, "CAD"),
        ("Eintritt: 12,50 €", "DE", 12.5, "EUR"),
        ("Bilety w cenie 40 zł.", "PL", 40, "PLN"),
    ],
)
def test_the_currency_is_the_one_written_or_the_countrys(text, country, amount, currency):
    price = stated_price(text, country)
    assert (price.min_price, price.currency) == (amount, currency)


@pytest.mark.parametrize("text", ["Free entry. Tickets are $10.", "Free event. Lessons cost $5"])
def test_free_beside_an_amount_is_neither(text):
    assert stated_price(text, "US") is None


def test_the_end_of_a_long_description_is_not_read():
    assert stated_price("la " * MAX_LENGTH + ". Tickets are $10.", "US") is None


@pytest.mark.parametrize("seed", range(5))
def test_sentences_about_other_things_never_change_a_price(seed):
    rng = random.Random(seed)
    others = [text.rstrip(".!") for text in ABOUT_SOMETHING_ELSE if "https" not in text]
    for _ in range(60):
        amount = rng.randrange(100, 50_000) / 100
        form = rng.choice(["Tickets are ${}", "Admission: ${}", "${} per person", "COST ${}"])
        sentences = rng.sample(others, rng.randrange(5))
        assert stated_price(". ".join(sentences), "US") is None, sentences
        sentences.insert(rng.randint(0, len(sentences)), form.format(f"{amount:.2f}"))
        text = rng.choice([". ", ".\n", ".\r\n\r\n", "! "]).join(sentences)
        price = stated_price(text, "US")
        assert price and (price.min_price, price.max_price) == (amount, amount), text
        assert not price.is_free, text


@pytest.mark.parametrize("seed", range(5))
def test_any_text_gives_none_or_a_price_made_of_its_own_numbers(seed):
    rng = random.Random(seed)
    pieces = " ".join([*FREE, *ABOUT_SOMETHING_ELSE]).split(" ")
    pieces = [piece for piece in pieces if not any(map(str.isdigit, piece))]
    pieces += ["$7", "$30", "12 €", "tickets", "\n", "|", "(", "+", "$", "-", "\u0301"] * 8
    for _ in range(200):
        text = " ".join(rng.choices(pieces, k=rng.randrange(12)))
        if (price := stated_price(text, "US")) and not price.is_free:
            assert price.max_price in (7, 12, 30, None), text
            assert price.min_price in (0, 7, 12, 30, None), text  # 0 from "$7, free, $30"
            assert (price.min_price or 0) <= (price.max_price or 30), text
        elif price:
            assert not any(map(str.isdigit, text)), text
