"""A model that trains in a second or two, and the answers that a prompt box needs with it."""

from torch import nn

from course import model as lab
from solutions.ids_to_logits import TiedModel, generate, keep_likeliest
from solutions.specials_and_streams import decode_stream

END, CONTEXT = 256, 16
TOKENS = {code: bytes([code]) for code in range(END)}


def encode(text):
    return list(text.encode())


PARTS = {
    "encode": encode,
    "generate": generate,
    "keep_likeliest": keep_likeliest,
    "decode_stream": decode_stream,
}
BATCHES = lab.windows([*encode("The people of 日本 pay $1 or $2."), END] * 20, 8, CONTEXT)


def new_model(steps=0, rows=320):
    with lab.seeded(0):
        table = nn.Embedding(rows, 32)
        nn.init.normal_(table.weight, std=0.02)
        model = TiedModel(table, lab.Body(32, layers=1, heads=2, context=CONTEXT))
    lab.train_model(model, BATCHES, steps, lr=1e-2, seed=0)
    return model
