"""Whether a path is on a network folder, where machines share neither memory nor every lock."""

from pathlib import Path
from typing import Any

import psutil

_NETWORK_TYPES = {
    *("nfs", "nfs4", "cifs", "smb3", "smbfs", "afpfs", "afs", "webdav", "davfs"),
    *("beegfs", "ceph", "ceph-fuse", "gfs2", "glusterfs", "gpfs", "lustre", "ocfs2", "wekafs"),
    *("9p", "drvfs", "grpcfuse", "prl_fs", "vboxsf", "virtiofs", "vmhgfs-fuse"),  # A host's folder.
    *("blobfuse", "blobfuse2", "gcsfuse", "gvfsd-fuse", "juicefs", "rclone", "s3fs", "sshfs"),
}
_LOCAL_LOCKS = {
    *("nolock", "nolocks", "locallocks", "local_lock=all", "local_lock=flock", "local_lock=posix"),
    *("nobrl", "localflock", "noflock"),
}


def is_on_a_network(path: Path) -> bool:
    mount = _mount(path)
    return mount is not None and mount.fstype.removeprefix("fuse.") in _NETWORK_TYPES


def options_against_locks(path: Path) -> list[str]:
    """The mount's options under which another machine does not see a lock."""
    mount = _mount(path)
    return sorted(_LOCAL_LOCKS.intersection(mount.opts.split(","))) if mount else []


def _mount(path: Path) -> Any:
    """The innermost; and of two at one place, the later."""
    place = path.resolve()
    around = [m for m in psutil.disk_partitions(all=True) if place.is_relative_to(m.mountpoint)]
    return max(reversed(around), key=lambda mount: len(mount.mountpoint), default=None)
