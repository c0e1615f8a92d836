"""Say which query a lease is on. An older one is taken for a passage, which keeps most out."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("leases", sa.Column("kind", sa.Text, nullable=False, server_default="passage"))
    op.add_column("leases", sa.Column("other_spans", sa.JSON))
