# tests/image_check.py follows these steps without a container engine, so keep them plain.
FROM python:3.11-slim

WORKDIR /opt/bear-test/source
COPY pyproject.toml README.md ./
COPY bot bot
COPY classifier classifier
COPY storage storage
RUN python -m venv /opt/bear-test/venv && /opt/bear-test/venv/bin/pip install --no-cache-dir .

# A new volume takes its owner from this folder.
RUN install -d -m 700 -o 10001 -g 10001 /data
USER 10001:10001
VOLUME /data
WORKDIR /data
ENV PATH=/opt/bear-test/venv/bin:$PATH
ENV BEAR_TEST_DB=/data/bear-test.db
ENV HOME=/data

# With no shell in between, SIGTERM reaches the bot.
ENTRYPOINT ["bear-test"]
CMD ["serve"]
