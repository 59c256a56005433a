"""The tables as the latest migration leaves them. DBOS keeps its own for jobs."""

import sqlalchemy as sa

metadata = sa.MetaData()

pull_requests = sa.Table(
    "assay_pull_requests",
    metadata,
    sa.Column("repository_id", sa.BigInteger, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("installation", sa.BigInteger, nullable=False, index=True),
    sa.Column("repository", sa.Text, nullable=False, index=True),  # owner/name, in lower case
    sa.Column("head", sa.Text),
    sa.Column("verdict", sa.Text, nullable=False),
    sa.Column("suggestion_class", sa.Text),
    sa.Column("suggestion_totals", sa.JSON),
    sa.Column("secret_findings", sa.JSON, nullable=False),  # masked
    sa.Column("checked_at", sa.Double, nullable=False),  # times are seconds since 1970
)

scanned_commits = sa.Table(
    "assay_scanned_commits",
    metadata,
    sa.Column("repository_id", sa.BigInteger, primary_key=True),
    sa.Column("version", sa.Text, primary_key=True),
    sa.Column("sha", sa.Text, primary_key=True),
    sa.Column("installation", sa.BigInteger, nullable=False, index=True),
    sa.Column("record", sa.LargeBinary, nullable=False),
    sa.Column("saved_at", sa.Double, nullable=False, index=True),
)

replicas = sa.Table(
    "assay_replicas",
    metadata,
    sa.Column("executor_id", sa.Text, primary_key=True),
    sa.Column("seen_at", sa.Double, nullable=False),
)
