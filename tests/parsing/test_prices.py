"""Synthetic, model-labelled spellings."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventcrawl.parsing.prices import MAX_LENGTH, Price, currency_of, parse_price

AMOUNTS = [
    ("15", "DE", 15, 15, "EUR"),
    ("24,20", "ES", 24.2, 24.2, "EUR"),
    ("€ 15.-", "NL", 15, 15, "EUR"),
    ("10,- €", "DE", 10, 10, "EUR"),
    ("12/18/24+", "DE", 12, 24, "EUR"),
    ("0-5-10", "GB", 0, 10, "GBP"),
    ("10,15,20", "DE", 10, 20, "EUR"),
    ("50p", "GB", 0.5, 0.5, "GBP"),
    ("£1 adults, 50p children", "GB", 0.5, 1, "GBP"),
    ("$5 until 10p", "US", 5, 5, "USD"),
    ("£8 off-peak", "GB", 8, 8, "GBP"),
    ("12,- / erm. 8,- Euro", "DE", 8, 12, "EUR"),
    ("$25-$50", "US", 25, 50, "USD"),
    ("$10 $15 $20", "US", 10, 20, "USD"),
    ("10€ 15€ 20€", "FR", 10, 20, "EUR"),
    ("10/12/15 €", "FR", 10, 15, "EUR"),
    ("20, 30 i 40 zł", "PL", 20, 40, "PLN"),
    ("$1,250.50", "US", 1250.5, 1250.5, "USD"),
    ("1.250,50 €", "DE", 1250.5, 1250.5, "EUR"),
    ("CHF 1'250.–", "CH", 1250, 1250, "CHF"),
    ("Fr. 25.– / 18.–", "CH", 18, 25, "CHF"),
    ("$ 15.000", "AR", 15000, 15000, "ARS"),
    ("$350 MXN", "US", 350, 350, "MXN"),
    ("R$ 40 (inteira) / R$ 20 (meia)", "BR", 20, 40, "BRL"),
    ("390,- Kč", "CZ", 390, 390, "CZK"),
    ("250 kr", "SE", 250, 250, "SEK"),
    ("kr. 250,-", "DK", 250, 250, "DKK"),
    ("250 kr", "DE", 250, 250, None),
    ("150:-", "SE", 150, 150, "SEK"),
    ("4 500 Ft", "HU", 4500, 4500, "HUF"),
    ("前売 3,500円 / 当日 4,000円", "JP", 3500, 4000, "JPY"),
    ("AED 150", "GB", 150, 150, "AED"),
    ("12 €", None, 12, 12, "EUR"),
    ("12", None, 12, 12, None),
    ("$20", "Germany", 20, 20, "USD"),
    ("100 zł (25 €)", "PL", 100, 100, "PLN"),
    ("From £12.50", "GB", 12.5, None, "GBP"),
    ("Tickets from: £12", "GB", 12, None, "GBP"),
    ("$20+", "US", 20, None, "USD"),
    ("$20 and up", "US", 20, None, "USD"),
    ("desde 12 €", "ES", 12, None, "EUR"),
    ("da 15 € a 30 €", "IT", 15, 30, "EUR"),
    ("de 8 à 25 €", "FR", 8, 25, "EUR"),
    ("von 10 bis 20 Euro", "DE", 10, 20, "EUR"),
    ("up to $20", "US", None, 20, "USD"),
    ("Free - $20", "US", 0, 20, "USD"),
    ("Free before 11pm, $10 after", "US", 0, 10, "USD"),
    ("Pay What You Can to £10", "GB", 0, 10, "GBP"),
    ("£10 + £1.50 booking fee", "GB", 10, 10, "GBP"),
    ("£10 (+£1 bf) / £14 OTD", "GB", 10, 14, "GBP"),
    ("$20 + fees", "US", 20, 20, "USD"),
    ("$28.50 ($25 + $3.50 fees)", "US", 25, 28.5, "USD"),
    ("$20 tax included", "US", 20, 20, "USD"),
    ("Fee: $20", "US", 20, 20, "USD"),
    ("$20, parking $5", "US", 20, 20, "USD"),
    ("$20 ($5 off for students)", "US", 20, 20, "USD"),
    ("20 € zzgl. 2 € VVK-Gebühr", "DE", 20, 20, "EUR"),
    ("VVK 15 € zzgl. Gebühren AK 18 €", "DE", 15, 18, "EUR"),
    ("VVK 15 € + Geb. / AK 18 €", "DE", 15, 18, "EUR"),
    ("€ 22,50 (incl. € 2,50 servicekosten)", "NL", 22.5, 22.5, "EUR"),
    ("50 zł + 10% opłaty", "PL", 50, 50, "PLN"),
    ("21+ $10", "US", 10, 10, "USD"),
    ("$15 / 21+", "US", 15, 15, "USD"),
    ("$15 / 8pm", "US", 15, 15, "USD"),
    ("Doors 7:30, $15, ages 8-12", "US", 15, 15, "USD"),
    ("12.10.2026, 20 Uhr, 15 €", "DE", 15, 15, "EUR"),
    ("12.10 €", "DE", 12.1, 12.1, "EUR"),
    ("ab 16 Jahren, 12 €", "DE", 12, 12, "EUR"),
    ("Kat. 1 120 €, Kat. 2 80 €", "DE", 80, 120, "EUR"),
    ("Tier 1 - £10, Tier 2 - £15", "GB", 10, 15, "GBP"),
    ("Adults £10, children free", "GB", 10, 10, "GBP"),
    ("£10, under 5s free", "GB", 10, 10, "GBP"),
    ("12 €, Kinder bis 6 Jahre frei", "DE", 12, 12, "EUR"),
    ("12 € / gratuit pour les moins de 12 ans", "FR", 12, 12, "EUR"),
    ("30 zł, dzieci do lat 3 bezpłatnie", "PL", 30, 30, "PLN"),
    ("$15 includes a free drink", "US", 15, 15, "USD"),
    ("Free Jazz night, $15", "US", 15, 15, "USD"),
    ("15 € con consumición gratis", "ES", 15, 15, "EUR"),
    ("VVK 18 / AK 23", "DE", 18, 23, "EUR"),
    ("10 adv / 15 door", "US", 10, 15, "USD"),
    ("ulgowy 32, normalny 48 zł", "PL", 32, 48, "PLN"),
    ("Bilety: 40", "PL", 40, 40, "PLN"),
    ("Tarif plein : 18 € | Tarif réduit : 12 €", "FR", 12, 18, "EUR"),
    ("2000 Kč", "CZ", 2000, 2000, "CZK"),
    ("2000", "HU", 2000, 2000, "HUF"),
]
FREE = [
    "Free",
    "FREE!",
    "0",
    "0,00 €",
    "Free with RSVP",
    "FREE w/ RSVP",
    "Free drop-in",
    "Free for all ages",
    "Free to attend",
    "Free entry, 18+",
    "Free entry (cloakroom €2)",
    "Eintritt frei, Spenden erbeten",
    "Entrée libre",
    "wstęp wolny",
    "Gratis toegang",
    "Vstup zdarma",
    "Entrada franca",
]
NO_PRICE = [
    "",
    "€",
    "?",
    "*",
    "/",
    "TBA",
    "Sold out",
    "18+",
    "ab 18",
    "ALL AGES",
    "19:30",
    "Room 12",
    "12 October 2026",
    "Free parking",
    "Free for members",
    "Gluten-free",
    "Pay what you can",
    "tel. 12 345 67 89",
    "https://tickets.example/15",
    "9" * 400,
    "$5 " * MAX_LENGTH,
]


@pytest.mark.parametrize(("text", "country", "low", "high", "currency"), AMOUNTS)
def test_amounts(text, country, low, high, currency):
    assert parse_price(text, country=country) == Price(low, high, currency)


@pytest.mark.parametrize("text", FREE)
def test_free_entry_has_no_amounts(text):
    assert parse_price(text, country="DE") == Price(currency="EUR", is_free=True)


@pytest.mark.parametrize("text", NO_PRICE, ids=lambda text: text[:30])
def test_text_with_no_price(text):
    assert parse_price(text, country="US") == Price()


@pytest.mark.parametrize(
    ("country", "currency"),
    [("PL", "PLN"), ("ch", "CHF"), ("Croatia", "EUR"), ("US", "USD"), ("??", None), (None, None)],
)
def test_currency_of(country, currency):
    assert currency_of(country) == currency


PIECES = "0 5 12 1,250 9.99 € $ zł kr CHF - / + , . ( ) % free from fee to kids ab ² ٣".split()


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.text() | st.lists(st.sampled_from([*PIECES, " "])).map("".join))
def test_any_text_gives_a_consistent_price(text):
    price = parse_price(text, country="CH")
    amounts = [amount for amount in (price.min_price, price.max_price) if amount is not None]
    assert amounts == sorted(amounts)
    assert all(0 <= amount < 1e9 for amount in amounts)
    assert not (price.is_free and amounts)


@pytest.mark.parametrize("text", ["$5 off", "Save $5 online", "5 € Rabatt", "5 € de réduction"])
def test_a_discount_is_no_price(text):
    assert parse_price(text, country="US").min_price is None
