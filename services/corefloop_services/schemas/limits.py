"""The most that one request may hold. A 300-page contract has about 1 MB and 180,000 tokens."""

BODY_BYTES = 16 * 2**20
TOKENS = 500_000
DOCUMENTS = 1000
QUERIES = 100
MENTIONS = 10_000
ANSWERS = 10_000
SPANS = 100_000  # In a review or a save. A 300-page contract has about 40,000 mentions.
REVIEWS = 1000  # Sent along with documents.
IDS = 100_000  # Of documents that a lead changes at once.
