"""Know a request that is sent again, and who retracted an answer."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("log", sa.Column("request", sa.Text))
    op.add_column("log", sa.Column("retracted_by", sa.Text))
    op.create_index("log_by_request", "log", ["request"], unique=True)
