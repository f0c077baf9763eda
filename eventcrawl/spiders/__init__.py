"""The recipe and site spiders, their loader, and the run and setup that they are built with."""
