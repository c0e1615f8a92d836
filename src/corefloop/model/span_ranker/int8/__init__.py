"""A frozen encoder of BERT's or RoBERTa's design, in 8-bit integers under ONNX Runtime.

It is made from the published weights at each load. That takes about a second, where importing
transformers takes several, and leaves nothing on disk that could go stale.
"""

import os

# Nothing phones home. Without this, ONNX Runtime reports to Microsoft as soon as it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
