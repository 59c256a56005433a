FROM python:3.13-slim
RUN apt-get update && apt-get install -y --no-install-recommends git && rm -rf /var/lib/apt/lists/* \
    && pip install --no-cache-dir uv && useradd --create-home assay && install -d -o assay /data
WORKDIR /app
COPY pyproject.toml uv.lock README.md LICENSE app.yml ./
COPY bot bot
RUN uv sync --frozen --no-dev --no-editable --no-cache
USER assay
ENV PATH=/app/.venv/bin:$PATH ASSAY_DATA_DIR=/data PORT=3000
VOLUME /data
EXPOSE 3000
CMD ["assay", "serve"]
