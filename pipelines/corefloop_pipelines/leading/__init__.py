"""What a project's lead sees and decides: people, documents, quality and progress."""
