"""Results, scanned commits and replicas."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "assay_pull_requests",
        sa.Column("repository_id", sa.BigInteger, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("installation", sa.BigInteger, nullable=False, index=True),
        sa.Column("repository", sa.Text, nullable=False, index=True),
        sa.Column("head", sa.Text),
        sa.Column("verdict", sa.Text, nullable=False),
        sa.Column("suggestion_class", sa.Text),
        sa.Column("suggestion_totals", sa.JSON),
        sa.Column("secret_findings", sa.JSON, nullable=False),
        sa.Column("checked_at", sa.Double, nullable=False),
    )
    op.create_table(
        "assay_scanned_commits",
        sa.Column("repository_id", sa.BigInteger, primary_key=True),
        sa.Column("version", sa.Text, primary_key=True),
        sa.Column("sha", sa.Text, primary_key=True),
        sa.Column("installation", sa.BigInteger, nullable=False, index=True),
        sa.Column("record", sa.LargeBinary, nullable=False),
        sa.Column("saved_at", sa.Double, nullable=False, index=True),
    )
    op.create_table(
        "assay_replicas",
        sa.Column("executor_id", sa.Text, primary_key=True),
        sa.Column("seen_at", sa.Double, nullable=False),
    )
