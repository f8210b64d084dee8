"""Words from pixels, by the PP-OCR networks that come in RapidOCR's wheel."""

import os

# onnxruntime reads this when it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
