"""What English wording suggests about mentions and links.

It proposes candidates and describes them. The network weighs each description, and learns how
much, so nothing here decides anything.
"""
