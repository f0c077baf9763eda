"""Spreadsheets, iCalendar files and events typed by hand, and the series among them."""
