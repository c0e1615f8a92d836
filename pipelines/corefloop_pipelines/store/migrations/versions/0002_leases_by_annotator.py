"""Find an annotator's passages on any replica."""

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_index("leases_by_annotator", "leases", ["annotator"])
