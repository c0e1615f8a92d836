"""Searching all of a folder for words, as someone who wanted to recover them would."""

import subprocess


def traces(root, words):
    """The files that have any of them. git's objects, being compressed, are read through git."""
    every = ["--no-replace-objects", "cat-file", "--batch-all-objects", "--batch"]
    objects = subprocess.run(["git", "-C", root, *every], capture_output=True, check=True).stdout
    files = {str(p.relative_to(root)): p.read_bytes() for p in root.rglob("*") if p.is_file()}
    needles = [word.lower().encode() for word in words]
    return sorted(
        name
        for name, content in {**files, "git's objects": objects}.items()
        if any(map(content.lower().__contains__, needles))
    )
