"""Roles, the lead's directives, flags, second opinions, and the corrections that passages took."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("log", sa.Column("overruled", sa.Boolean))
    op.add_column("leases", sa.Column("is_blind", sa.Boolean))
    op.add_column("tokens", sa.Column("role", sa.Text, nullable=False, server_default="annotator"))
    op.create_table(
        "directives",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("time", sa.Float, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("topic", sa.Text, nullable=False),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("value", sa.JSON(none_as_null=True)),
    )
    op.create_table(
        "flags",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("document_id", sa.Text, sa.ForeignKey("documents.id"), nullable=False),
        sa.Column("start", sa.Integer, nullable=False),
        sa.Column("end", sa.Integer, nullable=False),
        sa.Column("annotator", sa.Text, nullable=False),
        sa.Column("note", sa.Text, nullable=False),
        sa.Column("time", sa.Float, nullable=False),
        sa.Column("closed_by", sa.Text),
    )
    op.create_table(
        "corrections",
        sa.Column("answer", sa.Integer, sa.ForeignKey("log.id"), primary_key=True),
        sa.Column("model_version", sa.Integer, nullable=False),
        sa.Column("mentions", sa.Integer, nullable=False),
        sa.Column("corrections", sa.Integer, nullable=False),
    )
