"""Released names that have since moved or changed. Nothing else imports from here."""
