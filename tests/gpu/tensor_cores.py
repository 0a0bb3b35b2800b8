"""16-bit matrix products as a GPU does them, at a speed that a CPU can bear.

Most processors have no 16-bit instructions, and torch's own float16 product is then about 50 times
slower than float32. A card multiplies 16-bit numbers, adds in 32 bits and rounds the sum to 16. So
does this. Every result and gradient is still a 16-bit tensor, which overflows and underflows.
"""

import torch
from torch.utils._python_dispatch import TorchDispatchMode

aten = torch.ops.aten
HALVES = (torch.float16, torch.bfloat16)
ATTENTION = aten._scaled_dot_product_flash_attention_for_cpu
ATTENTION_BACKWARD = aten._scaled_dot_product_flash_attention_for_cpu_backward
PRODUCTS = (aten.mm, aten.addmm, aten.bmm, ATTENTION, ATTENTION_BACKWARD)


class TensorCores(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.dtypes = set()  # of the products that it has seen

    @classmethod
    def _should_skip_dynamo(cls):
        return False

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        if func.overloadpacket not in PRODUCTS:
            return func(*args, **kwargs)
        self.dtypes.add(half := args[0].dtype)
        if half not in HALVES:
            return func(*args, **kwargs)
        result = func(*(a.float() if torch.is_tensor(a) else a for a in args), **kwargs)
        if func.overloadpacket is ATTENTION:
            return result[0].to(half), result[1]  # its log-sum-exp is float32 everywhere
        if func.overloadpacket is ATTENTION_BACKWARD:
            return tuple(gradient.to(half) for gradient in result)
        return result.to(half)
