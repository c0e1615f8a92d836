"""The tables of workspace format 1, with a log that refuses changes."""

from alembic import op
from sqlalchemy import JSON, Boolean, Column, Float, ForeignKey, Integer, Text

revision = "0001"
down_revision = None
_REFUSAL = "the answer log is append-only"


def upgrade() -> None:
    op.create_table(
        "documents",
        Column("position", Integer, primary_key=True),
        Column("id", Text, nullable=False, unique=True),
        Column("role", Text, nullable=False, index=True),
        Column("added", Boolean, nullable=False),
        Column("text_hash", Text, nullable=False, index=True),
        Column("tokens", Integer, nullable=False),
        Column("gold", JSON),
        Column("content", JSON, nullable=False),
    )
    op.create_table(
        "log",
        Column("id", Integer, primary_key=True),
        Column("stream", Text, nullable=False),
        Column("document_id", Text, ForeignKey("documents.id"), nullable=False),
        Column("answer", JSON),
        Column("retracts", Integer, ForeignKey("log.id"), unique=True),
        Column("time", Float, nullable=False),
    )
    op.create_index("log_by_document", "log", ["stream", "document_id", "id"])
    op.create_index("log_by_stream", "log", ["stream", "id"])
    op.create_table(
        "leases",
        Column("document_id", Text, ForeignKey("documents.id"), primary_key=True),
        Column("start", Integer, primary_key=True),
        Column("end", Integer, primary_key=True),
        Column("annotator", Text, nullable=False),
        Column("expires", Float, nullable=False),
    )
    op.create_table(
        "tokens",
        Column("annotator", Text, primary_key=True),
        Column("sha256", Text, nullable=False, unique=True),
    )
    op.create_table(
        "label_studio_annotations",
        Column("project", Text, primary_key=True),
        Column("annotation", Integer, primary_key=True),
        Column("updated", Float, nullable=False),
        Column("answer", Integer, index=True),
    )
    if op.get_bind().dialect.name == "sqlite":
        for change in ("UPDATE", "DELETE"):
            op.execute(
                f"CREATE TRIGGER log_refuses_{change.lower()} BEFORE {change} ON log "
                f"BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END"
            )
    else:
        op.execute(
            "CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS "
            f"$$ BEGIN RAISE EXCEPTION '{_REFUSAL}'; END $$"
        )
        op.execute(
            "CREATE TRIGGER log_refuses_change BEFORE UPDATE OR DELETE OR TRUNCATE ON log "
            "EXECUTE FUNCTION refuse_change()"
        )
