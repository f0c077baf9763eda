"""scrapyd-deploy builds its egg through this file; the metadata is in pyproject.toml."""

from setuptools import find_packages, setup

setup(
    packages=[*find_packages(include=["eventcrawl", "eventcrawl.*"]), "eventcrawl.recipes"],
    package_dir={"eventcrawl.recipes": "recipes"},
    package_data={
        "": ["py.typed", "*.json", "*.yaml", "templates/*", "static/*"],
        "eventcrawl.recipes": ["*/*.yaml", "*/*.py", "*/*.pem", "_platforms/*/*.yaml"],
    },
)
