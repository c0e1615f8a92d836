"""The tables. A change here needs a migration in `migrations/versions`."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
)

metadata = MetaData()

documents = Table(
    "documents",
    metadata,
    Column("position", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("role", Text, nullable=False, index=True),
    Column("added", Boolean, nullable=False),  # By the user, as opposed to coming with the corpus.
    Column("text_hash", Text, nullable=False, index=True),
    Column("tokens", Integer, nullable=False),
    Column("gold", JSON(none_as_null=True)),  # Apart from the content, so most reads never see it.
    Column("content", JSON, nullable=False),
)

log = Table(
    "log",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("stream", Text, nullable=False),  # "live", or a simulated run such as "exp4/0".
    Column("document_id", Text, ForeignKey("documents.id"), nullable=False),
    Column("answer", JSON(none_as_null=True)),
    Column("retracts", Integer, ForeignKey("log.id"), unique=True),
    Column("time", Float, nullable=False),
    Column("request", Text),  # A hash of the stream, the annotator and the request's id.
    Column("retracted_by", Text),  # In the row of a retraction, if it is known who made it.
    Column("overruled", Boolean),  # In such a row: the answer lost a dispute, and was not undone.
    Index("log_by_request", "request", unique=True),
    Index("log_by_document", "stream", "document_id", "id"),
    Index("log_by_stream", "stream", "id"),
)

leases = Table(
    "leases",
    metadata,
    Column("document_id", Text, ForeignKey("documents.id"), primary_key=True),
    Column("start", Integer, primary_key=True),  # Of the query's first span.
    Column("end", Integer, primary_key=True),
    Column("annotator", Text, nullable=False),
    Column("expires", Float, nullable=False),
    Column("kind", Text, nullable=False, server_default="passage"),
    Column("other_spans", JSON),
    Column("is_blind", Boolean),  # It is for a second opinion on a passage.
    Index("leases_by_annotator", "annotator"),
)

tokens = Table(
    "tokens",
    metadata,
    Column("annotator", Text, primary_key=True),
    Column("sha256", Text, nullable=False, unique=True),
    Column("role", Text, nullable=False, server_default="annotator"),
)

directives = Table(
    "directives",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("time", Float, nullable=False),
    Column("author", Text, nullable=False),
    Column("topic", Text, nullable=False),
    Column("subject", Text, nullable=False),  # A document, an annotator or an experiment.
    Column("value", JSON(none_as_null=True)),
)

flags = Table(
    "flags",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("document_id", Text, ForeignKey("documents.id"), nullable=False),
    Column("start", Integer, nullable=False),
    Column("end", Integer, nullable=False),
    Column("annotator", Text, nullable=False),
    Column("note", Text, nullable=False),
    Column("time", Float, nullable=False),
    Column("closed_by", Text),
)

corrections = Table(  # Of the guesses of the model that served when a passage was first read.
    "corrections",
    metadata,
    Column("answer", Integer, ForeignKey("log.id"), primary_key=True),
    Column("model_version", Integer, nullable=False),
    Column("mentions", Integer, nullable=False),
    Column("corrections", Integer, nullable=False),
)

label_studio_annotations = Table(  # Which answer each one became.
    "label_studio_annotations",
    metadata,
    Column("project", Text, primary_key=True),
    Column("annotation", Integer, primary_key=True),
    Column("updated", Float, nullable=False),  # By Label Studio's clock.
    Column("answer", Integer, index=True),  # None once it is skipped or deleted.
)

named_entities = Table(  # An index for searching: see `NameIndex`.
    "named_entities",
    metadata,
    Column("document_id", Text, ForeignKey("documents.id"), primary_key=True),
    Column("stamp", Text, nullable=False),
    Column("read_by", Text, nullable=False),
    Column("words", Text, nullable=False),
    Column("entities", JSON, nullable=False),
    Column("guessed", JSON, nullable=False),
)
