"""Eight in the evening, as it is written in each language."""

EIGHT_PM = [
    ("en", "20:00"), ("en", "8 p.m."), ("en", "8pm"), ("en", "at 20.00"), ("en", "2000hrs"),
    ("nl", "20u00"), ("nl", "20.00 uur"), ("nl", "om 20.00"), ("sv", "kl. 20"), ("no", "kl 20.00"),
    ("da", "kl. 20.00"), ("fi", "klo 20"), ("es", "a las 20.00"), ("es", "20.00 horas"),
    ("it", "h 20.00"), ("it", "ore 20"), ("it", "ore 20,00"), ("cs", "20 hodin"),
    ("sk", "20.00 hod."), ("pl", "g. 20.00"), ("pl", "godz. 20"), ("de", "20 Uhr"),
    ("de", "um 20.00"), ("fr", "20h"), ("fr", "20 h 00"), ("fr", "20 heures"), ("hu", "20 órakor"),
    ("hr", "20 sati"), ("ro", "ora 20.00"), ("tr", "saat 20.00"), ("ru", "20 часов"),
    ("el", "ώρα 20.00"), ("ja", "20時"), ("zh", "20点"), ("ko", "20시"),
]  # fmt: skip
