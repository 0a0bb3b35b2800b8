from solutions.mistakes import also_right, mistake

_LIMITS = (0x80, 0x800, 0x10000)
_MARKERS = (0, 0xC0, 0xE0, 0xF0)


def _spelled(
    n: int, limits: tuple[int, ...] = _LIMITS, marker: int = 0x80, step: int = 6
) -> list[int]:
    more = sum(n >= limit for limit in limits)
    tail = [marker | (n >> step * place) & 0x3F for place in reversed(range(more))]
    return [_MARKERS[more] | n >> step * more, *tail]


@also_right
def by_filling_a_template(code_point: int) -> bytes:
    rows = {7: "0{}", 11: "110{} 10{}", 16: "1110{} 10{} 10{}", 21: "11110{} 10{} 10{} 10{}"}
    width = min(room for room in rows if code_point.bit_length() <= room)
    bits = format(code_point, f"0{width}b")
    first = 7 if width == 7 else width % 6
    groups = [bits[:first], *(bits[at : at + 6] for at in range(first, width, 6))]
    return bytes(int(byte, 2) for byte in rows[width].format(*groups).split())


@also_right
def by_shifts(code_point: int) -> bytes:
    return bytes(_spelled(code_point))


@mistake(
    "It looks as if you write the code point as a plain number. From 0x80 on, its bits are "
    "shared out over several bytes, and each byte starts with a marker."
)
def plain_number(code_point: int) -> bytes:
    return code_point.to_bytes(max(1, (code_point.bit_length() + 7) // 8), "big")


@mistake(
    "One byte holds only the code points below 0x80. From 0x80 to 0xFF they would fit, but "
    "their top bit is needed as a marker, so they take two."
)
def one_byte_up_to_255(code_point: int) -> bytes:
    return bytes(_spelled(code_point, (0x100, 0x800, 0x10000)))


@mistake(
    "The first code point of a row gets the row above. 0x80, 0x800 and 0x10000 each begin "
    "a longer form: look at `<` against `<=`."
)
def limit_too_high(code_point: int) -> bytes:
    return bytes(_spelled(code_point, (0x81, 0x801, 0x10001)))


@mistake(
    "The last code point of a row gets the row below. 0x7F, 0x7FF and 0xFFFF still fit "
    "the shorter form: look at `<` against `<=`."
)
def limit_too_low(code_point: int) -> bytes:
    return bytes(_spelled(code_point, (0x7F, 0x7FF, 0xFFFF)))


@mistake("Every byte after the first must start with the bits `10`. Add `0b10000000` to each.")
def no_continuation_marker(code_point: int) -> bytes:
    return bytes(_spelled(code_point, marker=0))


@mistake("It looks as if you shift by 8. A following byte carries only 6 bits of the code point.")
def shifts_by_eight(code_point: int) -> bytes:
    return bytes(_spelled(code_point, step=8))


@mistake("The following bytes are in reverse order. The lowest six bits go in the last byte.")
def low_bits_first(code_point: int) -> bytes:
    first, *tail = _spelled(code_point)
    return bytes([first, *reversed(tail)])


@mistake(
    "The four-byte row is missing. Code points from 0x10000 on, most emoji among them, need it."
)
def no_fourth_row(code_point: int) -> bytes:
    first, *tail = _spelled(code_point, _LIMITS[:2])
    return bytes([first & 0xFF, *tail])


@mistake("The numbers are right, but the result should be `bytes`. Wrap your list in `bytes(...)`.")
def list_not_bytes(code_point: int) -> list[int]:
    return _spelled(code_point)


@mistake("`bytes(65)` is 65 zero bytes. The single byte of value 65 is `bytes([65])`.")
def bytes_of_a_length(code_point: int) -> bytes:
    return bytes(code_point if code_point < 0x80 else _spelled(code_point))


@mistake(
    "It looks as if a middle byte gets more than its six bits. After shifting, "
    "keep only those with `& 0b111111`."
)
def middle_bytes_not_masked(code_point: int) -> bytes:
    first, *tail = _spelled(code_point)
    middle = (0x80 | code_point >> 6 * place for place in range(len(tail) - 1, 0, -1))
    return bytes([first, *middle, *tail[-1:]])
