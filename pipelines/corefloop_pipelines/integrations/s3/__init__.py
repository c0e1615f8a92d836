"""S3: a team's bucket."""

import os

# Otherwise boto3 asks the cloud's metadata address for any keys that are missing.
os.environ.setdefault("AWS_EC2_METADATA_DISABLED", "true")
