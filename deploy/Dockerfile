# One image for every role. From the project's root: docker build -f deploy/Dockerfile .
FROM python:3.11-slim-bookworm

ENV PLAYWRIGHT_BROWSERS_PATH=/opt/browsers \
    EVENTCRAWL_RECIPES=/recipes \
    PYTHONUNBUFFERED=1

COPY pyproject.toml setup.py README.md /src/
COPY eventcrawl /src/eventcrawl
COPY recipes /src/recipes
RUN pip install --no-cache-dir /src \
    && playwright install --with-deps chromium \
    && rm -rf /src /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home --home-dir /data eventcrawl \
    && install -d -o eventcrawl /recipes
COPY deploy/scrapyd.conf /etc/scrapyd/scrapyd.conf

USER eventcrawl
WORKDIR /data
CMD ["eventcrawl", "schedule"]
