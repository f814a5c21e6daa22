FROM python:3.13-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends git openssh-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 reviewhub \
    && install --directory --owner reviewhub /data

WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir --requirement requirements.txt

COPY pyproject.toml README.md ./
COPY reviewers reviewers
COPY reviewhub reviewhub
COPY templates templates
RUN pip install --no-cache-dir --no-deps .

USER reviewhub
WORKDIR /data
ENV REVIEWHUB_DATA_DIR=/data REVIEWHUB_HOST=0.0.0.0 PYTHONUNBUFFERED=1
EXPOSE 8000
CMD ["reviewhub", "web"]
