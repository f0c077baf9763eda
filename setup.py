"""scrapyd-deploy builds its egg through this file; the metadata is in pyproject.toml."""

from setuptools import find_packages, setup

setup(
    packages=[*find_packages(include=["eventcrawl", "eventcrawl.*"]), "eventcrawl.recipes"],
    package_dir={"eventcrawl.recipes": "recipes"},
    package_data={
        "": ["py.typed", "*.json", "*.toml", "*.tsv", "words/*.toml", "templates/*", "static/*"],
        "eventcrawl.recipes": ["*/*.yaml", "*/*.py", "_platforms/*/*.yaml"],
    },
)
