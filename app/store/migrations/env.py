"""Run by Alembic, inside the transaction that `migrate` holds."""

from alembic import context

from app.store.migrations import VERSION_TABLE

context.configure(
    connection=context.config.attributes["connection"],
    version_table=VERSION_TABLE,
    transactional_ddl=True,
)
context.run_migrations()
