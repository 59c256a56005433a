"""Alembic's entry point. `bot.store.database` supplies the connection."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], version_table="assay_schema_version")
with context.begin_transaction():
    context.run_migrations()
