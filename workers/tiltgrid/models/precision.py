"""Where the networks run, and with how many bits."""

import os

import torch


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fast_type(device: torch.device) -> torch.dtype:
    """bfloat16 where the processor has it. Emulated, it would be many times slower."""
    # The processes that run the networks have variables, and no settings.
    if os.environ.get("TILTGRID_BFLOAT16") == "0":
        return torch.float32
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if native else torch.float32


def mixed(device: torch.device) -> torch.autocast:
    """Matrix products in the fast type, while weights and sums keep 32 bits."""
    return torch.autocast(device.type, torch.bfloat16, fast_type(device) == torch.bfloat16)
