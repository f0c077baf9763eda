"""scrapyd-deploy builds its egg through this file; the metadata is in pyproject.toml."""

import compileall
from py_compile import PycInvalidationMode

from setuptools import find_packages, setup
from setuptools.command.bdist_egg import bdist_egg


class CompiledEgg(bdist_egg):
    """A zipped module's bytecode is found only beside its source, or each job compiles it anew."""

    def call_command(self, cmdname, **options):
        command = super().call_command(cmdname, **options)
        if cmdname == "install_lib":
            mode = PycInvalidationMode.UNCHECKED_HASH
            compileall.compile_dir(
                self.bdist_dir, quiet=1, legacy=True, invalidation_mode=mode, ddir=""
            )
        return command


setup(
    cmdclass={"bdist_egg": CompiledEgg},
    options={"install_lib": {"compile": False}},
    packages=[*find_packages(include=["eventcrawl", "eventcrawl.*"]), "eventcrawl.recipes"],
    package_dir={"eventcrawl.recipes": "recipes"},
    package_data={
        "": [
            "py.typed",
            "*.json",
            "*.toml",
            "*.tsv",
            "*.zip",
            "words/*.toml",
            "templates/*",
            "static/*",
        ],
        "eventcrawl.recipes": ["*/*.yaml", "*/*.py", "_platforms/*/*.yaml", "_platforms/*/*.toml"],
    },
)
